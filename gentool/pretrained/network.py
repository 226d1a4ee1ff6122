"""The parts that T5, BART and GPT-2 share, for inference. `families` fills them with weights."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

Layer = Callable[[Tensor], Tensor]
Attend = Callable[[int, Tensor], Tensor]  # from a block's number and its projections


@dataclass(frozen=True)
class Sublayer:
    norm: Layer
    inner: Layer  # queries, keys and values; queries alone; or the feed-forward's hidden units
    outer: Layer


@dataclass(frozen=True)
class Block:
    own: Sublayer
    feed_forward: Sublayer
    source: Sublayer | None = None
    source_pairs: Layer | None = None  # the keys and values of the encoder's states


@dataclass(frozen=True)
class Stack:
    """An encoder or a decoder. The sum of its sublayers stays in fp32 at any precision."""

    embed: Callable[[Tensor, Tensor], Tensor]  # tokens and their positions, [rows] each
    blocks: Sequence[Block]
    heads: int
    final_norm: Layer | None = None  # with one, each sublayer's norm comes first; else last
    distance_bias: Layer | None = None  # key position less query position, [q, k] to [heads, q, k]

    def __call__(
        self, tokens: Tensor, positions: Tensor, own: Attend, source: Attend | None = None
    ) -> Tensor:
        """Each row's state, [rows, width]."""
        hidden = self.embed(tokens, positions)
        for number, block in enumerate(self.blocks):
            for sublayer, attend in (
                (block.own, own),
                (block.source, source),
                (block.feed_forward, None),
            ):
                if sublayer:
                    inner = sublayer.inner(sublayer.norm(hidden) if self.final_norm else hidden)
                    hidden += sublayer.outer(attend(number, inner) if attend else inner)
                    hidden = hidden if self.final_norm else sublayer.norm(hidden)
        return self.final_norm(hidden) if self.final_norm else hidden


@dataclass(frozen=True)
class Network:
    encoder: Stack | None
    decoder: Stack
    logits: Layer
    device: torch.device
    dtype: torch.dtype  # of the matrix products
