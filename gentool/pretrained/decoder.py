"""Running a `Network` a token at a time.

A row is a token being read: a word of a source, or the last word of a hypothesis. An input's rows
attend to its one store of keys and values, a mask showing each row the part that is its own past.
So reordering a beam moves no keys, and no weight is multiplied by padding.
"""

from dataclasses import dataclass, replace
from itertools import chain

import torch
import torch.nn.functional as F
from torch import Tensor

from gentool.nn.attention import Grid, mask_bias
from gentool.pretrained.network import Network, Stack
from gentool.pretrained.stepper import Tokens

FEW_QUERIES = 16  # up to here, plain products beat the fused kernel on a CPU
GROWTH = 16  # columns, by which stores grow


@dataclass(frozen=True)
class State:
    """Stepping writes into `stores`, so a state takes one step, and its successor the next."""

    grid: Grid
    positions: Tensor  # [rows], of the token to be read next
    visible: Tensor  # [rows, columns]
    column_positions: Tensor  # [columns]
    stores: dict[int, Tensor]  # for each block, [2, inputs, heads, columns and spare ones, size]
    sources: list[Tensor]  # for each block, [2, inputs, heads, source, size]
    source_bias: Tensor  # [inputs, 1, 1, source]


@dataclass(frozen=True)
class NativeDecoder:
    network: Network

    def begin(self, sources: Tokens, openings: Tokens) -> State:
        """A row for each input, which has read its source, if any, and its opening tokens."""
        encoder, device = self.network.encoder, self.network.device
        lengths = torch.tensor([len(opening) for opening in openings], device=device)
        columns = torch.arange(max(map(len, openings)), device=device)
        encoded = self._encode(encoder, sources) if encoder else ([], lengths)
        visible = columns < lengths[:, None]
        state = State(Grid.first(len(openings), device), lengths, visible, columns, {}, *encoded)
        if len(columns):
            tokens, grid = self._rows(openings)
            earlier = (columns[:, None] >= columns)[None]
            bias = self._bias(self.network.decoder, earlier, columns, columns)
            self._decode(replace(state, grid=grid, positions=grid.rank), tokens, bias)
        return state

    def step(self, state: State, last: Tensor) -> tuple[Tensor, State]:
        """The logits of each row's next token, [rows, tokens]."""
        grid = state.grid
        own_column = torch.arange(grid.ranks, device=last.device) == grid.rank[:, None]
        visible = torch.cat([state.visible, own_column], 1)
        # Only encoder-decoders score distances, and all their rows stand at one position.
        position = state.positions[:1]
        columns = torch.cat([state.column_positions, position.expand(grid.ranks)])
        bias = self._bias(self.network.decoder, grid.spread(visible), position, columns)
        return self.network.logits(self._decode(state, last, bias)), replace(
            state, positions=state.positions + 1, visible=visible, column_positions=columns
        )

    def select(self, state: State, rows: Tensor) -> State:
        grid = state.grid.select(rows)
        state = replace(
            state, grid=grid, positions=state.positions[rows], visible=state.visible[rows]
        )
        if (kept := grid.kept) is None:
            return state
        return replace(
            state,
            stores={block: pairs.index_select(1, kept) for block, pairs in state.stores.items()},
            sources=[pairs.index_select(1, kept) for pairs in state.sources],
            source_bias=state.source_bias[kept],
        )

    def _encode(self, encoder: Stack, sources: Tokens) -> tuple[list[Tensor], Tensor]:
        tokens, grid = self._rows(sources)
        columns = torch.arange(grid.ranks, device=tokens.device)
        visible = grid.spread(torch.ones_like(tokens, dtype=torch.bool))[:, None]
        bias = self._bias(encoder, visible, columns, columns)

        def attend(_: int, projections: Tensor) -> Tensor:
            parts = _by_head(grid, projections, 3, encoder.heads)
            return _attend(grid, parts[0], parts[1:], bias)

        hidden, decoder = encoder(tokens, grid.rank, attend), self.network.decoder
        pairs = [
            _by_head(grid, block.source_pairs(hidden), 2, decoder.heads).contiguous()
            for block in decoder.blocks
            if block.source_pairs
        ]
        return pairs, mask_bias(visible[:, None], self.network.dtype)

    def _decode(self, state: State, tokens: Tensor, bias: Tensor) -> Tensor:
        """Read a token for each row into the last columns that `bias` has."""
        decoder, grid, end = self.network.decoder, state.grid, bias.shape[3]
        # Spare columns, hidden, keep a store contiguous and save copying it at every step.
        bias = F.pad(bias, (0, -end % GROWTH), value=-torch.inf)

        def own(block: int, projections: Tensor) -> Tensor:
            parts = _by_head(grid, projections, 3, decoder.heads)
            store = state.stores.get(block, parts[1:, :, :, :0])
            if lacking := bias.shape[3] - store.shape[3]:
                spare = store.new_zeros(*store.shape[:3], lacking, store.shape[4])
                store = state.stores[block] = torch.cat([store, spare], 3)
            store[:, :, :, end - grid.ranks : end] = parts[1:]
            return _attend(grid, parts[0], store, bias)

        def source(block: int, projections: Tensor) -> Tensor:
            queries = _by_head(grid, projections, 1, decoder.heads)[0]
            return _attend(grid, queries, state.sources[block], state.source_bias)

        return decoder(tokens, state.positions, own, source)

    def _rows(self, sequences: Tokens) -> tuple[Tensor, Grid]:
        """All the tokens, end to end. A token's rank in the grid is its position."""
        device = self.network.device
        owners = torch.repeat_interleave(torch.tensor([len(tokens) for tokens in sequences]))
        tokens = torch.tensor(list(chain.from_iterable(sequences)), device=device)
        return tokens, Grid(owners.to(device), len(sequences))

    def _bias(self, stack: Stack, visible: Tensor, queries: Tensor, keys: Tensor) -> Tensor:
        """From what is `visible`, [inputs, ranks, columns], and the positions on both sides."""
        bias = mask_bias(visible[:, None], self.network.dtype)
        return bias + stack.distance_bias(keys - queries[:, None]) if stack.distance_bias else bias


def _by_head(grid: Grid, rows: Tensor, parts: int, heads: int) -> Tensor:
    """[rows, parts × heads × size] as [parts, inputs, heads, ranks, size]."""
    return grid.spread(rows).unflatten(2, (parts, heads, -1)).permute(2, 0, 3, 1, 4)


def _attend(grid: Grid, queries: Tensor, pairs: Tensor, bias: Tensor) -> Tensor:
    """[rows, heads × size]. The families fold any scale into the queries' weights."""
    keys, values = pairs.unbind()
    if grid.ranks <= FEW_QUERIES and queries.is_cpu:
        mixed = (queries @ keys.mT).add_(bias).softmax(-1) @ values
    else:
        mixed = F.scaled_dot_product_attention(queries, keys, values, bias, scale=1.0)
    return grid.gather(mixed.transpose(1, 2).flatten(2))
