"""The encoder of images: convolutions, then context across the grid, which the decoder reads."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import avg_pool2d

from gentool.nn.convolution import ResidualNetwork, cell_mask
from gentool.nn.distortion import Distortion, distort
from gentool.nn.transformer import Embedding, Encoder, positions
from gentool.seq2seq.networks.encoders import Batch, Memory, SourceEncoder, make_stack
from gentool.seq2seq.networks.readout import Focus
from gentool.seq2seq.settings import Architecture

SPOTTING_WEIGHT, GUIDING_WEIGHT = 0.5, 0.3
SPREAD = 0.1  # of a formula's ink: how far a symbol strays from its place in the text's order
ENOUGH_ATTENTION = 0.5  # on a token's own symbol; the rest is free to look around


@dataclass
class GridMemory(Memory):
    features: Tensor | None = None  # [batch, source, channels], which see only their surroundings
    ink: Tensor | None = None  # [batch, rows, columns]


class ImageEncoder(SourceEncoder):
    """`drawn` says, for each target token, whether it leaves ink of its own."""

    watches = True
    drawn: Tensor

    def __init__(
        self,
        architecture: Architecture,
        channels: Sequence[int],
        blocks: Sequence[int],
        distortion: Distortion,
        drawn: Sequence[bool],
    ) -> None:
        super().__init__()
        self.distortion = distortion
        self.convolutions = ResidualNetwork(channels, blocks)
        self.widen = nn.Linear(channels[-1], architecture.width)
        self.norm = nn.LayerNorm(architecture.width)
        self.stack = make_stack(architecture)
        self.spotter = nn.Linear(channels[-1], len(drawn))
        self.register_buffer("drawn", torch.tensor(drawn), persistent=False)

    def forward(self, batch: Batch, embedding: Embedding) -> Memory:
        cell = self.convolutions.stride
        pictures, sizes = batch["source"][:, None] / 255, batch["size"]
        if self.training:
            pictures, sizes = distort(pictures, sizes, self.distortion, cell)
        grid = self.convolutions(pictures.to(self.norm.weight.dtype), sizes)
        mask = cell_mask(sizes, grid, cell)[:, 0]  # [batch, rows, columns]
        features = grid.permute(0, 2, 3, 1)
        states = self._in_context(self.norm(self.widen(features)), mask)
        ink = avg_pool2d(pictures, cell)[:, 0] * mask
        return GridMemory(states, mask.flatten(1), features=features.flatten(1, 2), ink=ink)

    def _in_context(self, x: Tensor, mask: Tensor) -> Tensor:
        """A Transformer reads the whole grid, and any other stack reads each row."""
        count, rows, columns, width = x.shape
        down, across = (positions(side, x[..., : width // 2]) for side in (rows, columns))
        x = x + torch.cat(torch.broadcast_tensors(down[:, None], across), 2)
        if isinstance(self.stack, Encoder):
            return self.stack(x.flatten(1, 2), mask.flatten(1), ordered=False)
        return self.stack(x.flatten(0, 1), mask.flatten(0, 1)).reshape(count, -1, width)

    def loss(self, batch: Batch, memory: Memory, focus: Focus) -> Tensor:
        """Teaches the cells their symbols, and attention where those are, from the first step.

        As in IBM Model 2, each drawn token comes from one cell, likely one as far through the ink
        as the token is through the text. Attention is then led to the cells that explain it.
        """
        assert isinstance(memory, GridMemory) and memory.ink is not None
        targets = batch["target"].long()
        drawn = self.drawn[targets]  # [batch, target]
        spotted = self.spotter(memory.features).log_softmax(2, dtype=torch.float32)
        places = targets[:, None].expand(-1, spotted.shape[1], -1)
        joint = spotted.gather(2, places).mT + _log_prior(drawn, memory.ink)
        losses = -SPOTTING_WEIGHT * joint.logsumexp(2)
        if focus.attention is not None:
            fits = (joint - joint.amax(2, keepdim=True)).detach().exp()  # [batch, target, source]
            paid = (focus.attention * fits).sum(2) / ENOUGH_ATTENTION
            losses = losses - GUIDING_WEIGHT * (paid + 1e-4).clamp(max=1).log()
        return (losses * drawn).sum() / drawn.sum().clamp(min=1)


def _log_prior(drawn: Tensor, ink: Tensor) -> Tensor:
    """[batch, target, source]: where each token's symbol may be, before looking."""

    def progress(amounts: Tensor) -> Tensor:
        return (amounts.cumsum(1) - amounts / 2) / amounts.sum(1, keepdim=True).clamp(min=1e-6)

    across = progress(ink.sum(1))[:, None].expand_as(ink).flatten(1)
    spread = SPREAD + 0.5 / drawn.sum(1).clamp(min=1)[:, None, None]
    distance = (progress(drawn.float())[..., None] - across[:, None]) / spread
    return ((ink.flatten(1) + 1e-6).log()[:, None] - distance**2 / 2).log_softmax(2)
