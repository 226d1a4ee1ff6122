"""A small reader to train from scratch: convolutions and attention over question and context."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from gentool.nn.attention import attend, split_heads
from gentool.nn.dropout import Dropout
from gentool.nn.transformer import Block, Shape, working_type
from gentool.qa.lexicon import RARITIES, UNKNOWN, Column
from gentool.qa.matching import FEATURES, HEADS, attention_bias, match_features


@dataclass(frozen=True)
class Sizes:
    width: int = 128
    layers: int = 4
    feed_forward: int = 256
    kernel: int = 7
    vocabulary: int = 12_000
    buckets: int = 4096  # for affixes and shapes
    places: int = 8  # a question's first words have their own position vectors
    window: int = 320
    dropout: float = 0.05
    word_dropout: float = 0.1


class Network(nn.Module):
    def __init__(self, sizes: Sizes, words: int) -> None:
        super().__init__()
        width = sizes.width
        self.sizes = sizes
        # One table holds words, then affixes and shapes, then rarities, then places.
        self.offsets = (words, words + sizes.buckets, words + sizes.buckets + RARITIES)
        self.embedding = nn.Embedding(self.offsets[-1] + sizes.places + 1, width)
        nn.init.normal_(self.embedding.weight, std=0.1)
        self.matches = nn.Linear(FEATURES, width, bias=False)
        self.dropout = Dropout(sizes.dropout)
        shape = Shape(width, sizes.layers, HEADS, sizes.feed_forward, sizes.dropout)
        self.convolutions = nn.ModuleList(Convolution(sizes) for _ in range(sizes.layers))
        self.blocks = nn.ModuleList(Block(shape, cross=False) for _ in range(sizes.layers))
        self.norm = nn.LayerNorm(width)
        self.ends = nn.Linear(width, 2, bias=False)  # w_start and w_end

    def forward(self, words: Tensor, starts: Tensor, longest: int) -> Tensor:
        """Start and end logits, [batch, length, 2], from `words`, [batch, length, columns].

        A row's context begins at its `starts`, [batch, 1], of which `longest` is the highest.
        """
        places = torch.arange(words.shape[1], device=words.device)
        asked = places < starts
        real = words[..., Column.WORD] > 0
        with torch.autocast(words.device.type, enabled=False):
            matches = match_features(words, asked, real & ~asked, longest)
        place = torch.where(asked, places.clamp(max=self.sizes.places - 1), self.sizes.places)
        x = self.dropout(working_type(self._embed(words, place) + self.matches(matches)))
        bias = attention_bias(words, asked, real & ~asked, x.dtype)
        keep = real[..., None].to(x.dtype)

        def look_around(mixed: Tensor) -> Tensor:
            queries, keys, values = split_heads(mixed, 3, HEADS)
            return attend(queries, keys, values, bias)

        for convolution, block in zip(self.convolutions, self.blocks, strict=True):
            x = block(x + convolution(x, keep), look_around)
        with torch.autocast(words.device.type, enabled=False):
            return self.ends(self.norm(x.float()))

    def _embed(self, words: Tensor, place: Tensor) -> Tensor:
        word = words[..., Column.WORD]
        if self.training:
            dropped = torch.rand(word.shape, device=word.device) < self.sizes.word_dropout
            word = word.masked_fill(dropped & (words[..., Column.RARITY] > 3), UNKNOWN)
        parts, rarities, places = self.offsets
        rows = [
            word[..., None],
            words[..., Column.PREFIX : Column.SHAPE + 1] + parts,
            words[..., Column.RARITY, None] + rarities,
            place[..., None] + places,
        ]
        bags = torch.cat(rows, 2).flatten(0, 1)
        return F.embedding_bag(bags, self.embedding.weight, mode="sum").unflatten(0, word.shape)


class Convolution(nn.Module):
    """Gated and depthwise. It is all that tells the network the order of a context's words."""

    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        width, kernel = sizes.width, sizes.kernel
        self.expand = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 2 * width))
        self.mix = nn.Conv2d(width, width, (1, kernel), padding=(0, kernel // 2), groups=width)
        self.contract = nn.Sequential(nn.Linear(width, width, bias=False), Dropout(sizes.dropout))

    def forward(self, x: Tensor, keep: Tensor) -> Tensor:
        values, gates = self.expand(x).chunk(2, dim=2)
        # As an image one pixel high with its channels last, it needs no transposing.
        mixed = self.mix((values * keep)[:, None].permute(0, 3, 1, 2)).permute(0, 2, 3, 1)[:, 0]
        return self.contract(mixed * F.silu(gates))
