"""Pre-norm Transformer stacks: an encoder, and a decoder that also runs a step at a time."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial

import torch
from torch import Tensor, nn

from gentool.nn.attention import Grid, attend, attention_weights, mask_bias, split_heads
from gentool.nn.dropout import Dropout
from gentool.records import GentoolError

KeysAndValues = tuple[Tensor, ...]  # each [batch, heads, length, width / heads]


@dataclass(frozen=True)
class Shape:
    width: int = 256
    layers: int = 3
    heads: int = 4
    feed_forward: int = 1024
    dropout: float = 0.1


def heads_for(width: int) -> int:
    if width % 16:
        raise GentoolError(
            f"a --width of {width} does not divide among heads; give a multiple of 16"
        )
    return 4 if width < 512 else 8


class Embedding(nn.Embedding):
    """Gives vectors of unit scale, from weights small enough to serve as the output layer too."""

    def reset_parameters(self) -> None:
        nn.init.normal_(self.weight, std=self.embedding_dim**-0.5)

    def forward(self, tokens: Tensor) -> Tensor:
        return super().forward(tokens) * math.sqrt(self.embedding_dim)


def positions(length: int, like: Tensor) -> Tensor:
    """Sinusoids, [length, width], with the width, device and type of `like`."""
    return _sinusoids(1 << length.bit_length(), like.shape[-1], like.device, like.dtype)[:length]


@lru_cache(maxsize=32)
@torch.inference_mode(False)
def _sinusoids(length: int, width: int, device: torch.device, dtype: torch.dtype) -> Tensor:
    angles = torch.arange(length)[:, None] * torch.logspace(0, -4, width // 2)
    return torch.cat([angles.sin(), angles.cos()], 1).to(device, dtype)


def working_type(x: Tensor) -> Tensor:
    """Under autocast, `x` in bf16, which spares a conversion before every product."""
    kind = x.device.type
    return x.to(torch.get_autocast_dtype(kind)) if torch.is_autocast_enabled(kind) else x


class Block(nn.Module):
    """Self-attention, attention to a memory if `cross`, and a feed-forward layer."""

    def __init__(self, shape: Shape, cross: bool) -> None:
        super().__init__()
        width = shape.width

        def reader(size: int) -> nn.Sequential:
            return nn.Sequential(nn.LayerNorm(width), nn.Linear(width, size, bias=False))

        def writer(size: int) -> nn.Sequential:
            return nn.Sequential(nn.Linear(size, width, bias=False), Dropout(shape.dropout))

        self.self_in, self.self_out = reader(3 * width), writer(width)
        if cross:
            self.cross_in, self.cross_out = reader(width), writer(width)
            self.remember = nn.Linear(width, 2 * width, bias=False)
        self.expand, self.contract = reader(shape.feed_forward), writer(shape.feed_forward)

    def forward(
        self,
        x: Tensor,
        look_back: Callable[[Tensor], Tensor],
        look_across: Callable[[Tensor], Tensor] | None = None,
    ) -> Tensor:
        """The two attentions are given, since they differ between a whole text and a step."""
        x = x + self.self_out(look_back(self.self_in(x)))
        if look_across:
            x = x + self.cross_out(look_across(self.cross_in(x)))
        return x + self.contract(self.expand(x).relu_())


class _Stack(nn.Module):
    def __init__(self, shape: Shape, cross: bool) -> None:
        super().__init__()
        self.heads = shape.heads
        self.dropout = Dropout(shape.dropout)
        self.blocks = nn.ModuleList(Block(shape, cross) for _ in range(shape.layers))
        self.norm = nn.LayerNorm(shape.width)

    def attend_within(self, mixed: Tensor, bias: Tensor) -> Tensor:
        queries, keys, values = split_heads(mixed, 3, self.heads)
        return attend(queries, keys, values, bias)


class Encoder(_Stack):
    def __init__(self, shape: Shape) -> None:
        super().__init__(shape, cross=False)

    def forward(self, x: Tensor, mask: Tensor, ordered: bool = True) -> Tensor:
        """[batch, length, width] to the same. `mask`, [batch, length], is False on padding."""
        x = self.dropout(working_type(x + positions(x.shape[1], x) if ordered else x))
        bias = mask_bias(mask, x.dtype)[:, None, None]
        for block in self.blocks:
            x = block(x, lambda mixed: self.attend_within(mixed, bias))
        return self.norm(x)


@dataclass
class Cache:
    """What a decoder has read. The hypotheses of an input are a tree: they share its nodes."""

    grid: Grid
    memory: list[KeysAndValues]  # for each layer, if the decoder has a memory
    memory_bias: Tensor | None
    past: list[KeysAndValues]  # for each layer, of every node
    ancestry: Tensor  # [rows, nodes]: which nodes are on each row's path
    length: int = 0

    def select(self, rows: Tensor) -> "Cache":
        grid = self.grid.select(rows)
        memory, past = ([(*map(grid.keep, x),) for x in xs] for xs in (self.memory, self.past))
        bias = None if self.memory_bias is None else grid.keep(self.memory_bias)
        return Cache(grid, memory, bias, past, self.ancestry[rows], self.length)


class Decoder(_Stack):
    """With `cross=False`, a language model's. With `watch`, it also gives its attention to the
    memory: the last layer's, averaged over heads."""

    def __init__(self, shape: Shape, cross: bool = True) -> None:
        super().__init__(shape, cross)

    def begin(self, inputs: int, memory: Tensor | None = None, mask: Tensor | None = None) -> Cache:
        """`memory` is [inputs, source, width], and `mask` [inputs, source]."""
        device = self.norm.weight.device
        remembered, bias = [], None
        if memory is not None and mask is not None:
            remembered = [split_heads(b.remember(memory), 2, self.heads) for b in self.blocks]  # type: ignore[operator]
            bias = mask_bias(mask, remembered[0][0].dtype)[:, None, None]
        ancestry = torch.zeros(inputs, 0, dtype=torch.bool, device=device)
        return Cache(Grid.first(inputs, device), remembered, bias, [], ancestry)

    def forward(self, x: Tensor, cache: Cache, watch: bool = False) -> tuple[Tensor, Tensor | None]:
        """Whole texts, [batch, target, width], from a cache that has just begun."""
        length = x.shape[1]
        x = self.dropout(working_type(x + positions(length, x)))
        bias = mask_bias(x.new_ones(length, length, dtype=torch.bool).tril(), x.dtype)

        def look_back(layer: int, mixed: Tensor) -> Tensor:
            return self.attend_within(mixed, bias)

        return self._run(x, cache, look_back, lambda x: x, lambda x: x, watch)

    def step(self, x: Tensor, cache: Cache, watch: bool = False) -> tuple[Tensor, Tensor | None]:
        """One token for each row, [rows, width]. The cache takes it in."""
        grid = cache.grid
        x = working_type(x + positions(cache.length + 1, x)[-1])
        own_node = grid.rank[:, None] == torch.arange(grid.ranks, device=x.device)
        cache.ancestry = torch.cat([cache.ancestry, own_node], 1)
        cache.length += 1
        bias = mask_bias(grid.spread(cache.ancestry), x.dtype)[:, None]

        def look_back(layer: int, mixed: Tensor) -> Tensor:
            queries, *nodes = split_heads(grid.spread(mixed), 3, self.heads)
            if layer < len(cache.past):
                nodes = [torch.cat(pair, 2) for pair in zip(cache.past[layer], nodes, strict=True)]
            cache.past[layer : layer + 1] = [tuple(nodes)]
            return grid.gather(attend(queries, nodes[0], nodes[1], bias))

        return self._run(x, cache, look_back, grid.spread, grid.gather, watch)

    def _run(
        self,
        x: Tensor,
        cache: Cache,
        look_back: Callable[[int, Tensor], Tensor],
        spread: Callable[[Tensor], Tensor],
        gather: Callable[[Tensor], Tensor],
        watch: bool,
    ) -> tuple[Tensor, Tensor | None]:
        attention = None

        def look_across(layer: int, asked: Tensor) -> Tensor:
            nonlocal attention
            assert cache.memory_bias is not None
            (queries,), (keys, values) = (
                split_heads(spread(asked), 1, self.heads),
                cache.memory[layer],
            )
            if watch and layer == len(self.blocks) - 1:
                weights = attention_weights(queries, keys, cache.memory_bias)
                attention = gather(weights.float().mean(1))
            return gather(attend(queries, keys, values, cache.memory_bias))

        for layer, block in enumerate(self.blocks):
            across = partial(look_across, layer) if cache.memory else None
            x = block(x, partial(look_back, layer), across)
        return self.norm(x), attention
