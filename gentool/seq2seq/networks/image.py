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

BLANK = 0.01  # a cell with less ink than this
SPOTTING_WEIGHT, GUIDING_WEIGHT = 0.5, 0.3
SPREAD = 0.1  # of a formula's ink: how far a symbol strays from its place in the text's order
ENOUGH_ATTENTION = 0.5  # on a token's own symbol; the rest is free to look around


@dataclass(kw_only=True)
class GridMemory(Memory):
    features: Tensor  # [batch, source, channels], which see only their surroundings
    ink: Tensor  # [batch, source]
    progress: Tensor  # [batch, source]: the share of the ink that lies to the left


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
        inside = cell_mask(sizes, grid, cell)[:, 0]
        return self._remember(grid.permute(0, 2, 3, 1), avg_pool2d(pictures, cell)[:, 0], inside)

    def _remember(self, grid: Tensor, ink: Tensor, inside: Tensor) -> GridMemory:
        """Each is [batch, rows, columns, ...]. Blank cells, about half of all, are left out."""
        ink = ink * (inside & (ink > BLANK))
        ink[:, 0, 0].clamp_(min=1e-4)  # so that no memory is empty
        inked = ink.flatten(1) > 0
        order = inked.argsort(dim=1, descending=True, stable=True)[:, : int(inked.sum(1).max())]
        starts = inked.shape[1] * torch.arange(len(order), device=order.device)[:, None]

        def kept(x: Tensor) -> Tensor:  # [batch, rows, columns, ...] to [batch, source, ...]
            chosen = x.flatten(0, 2).index_select(0, (order + starts).flatten())
            return chosen.unflatten(0, order.shape)

        mask = inked.gather(1, order)
        features, rows, columns = kept(grid), order // ink.shape[2], order % ink.shape[2]
        if isinstance(self.stack, Encoder):
            x = self.norm(self.widen(features))
            states = self.stack(x + _positions(rows, columns, ink, x), mask, ordered=False)
        else:  # any other stack reads along each row
            x = self.stack(self.norm(self.widen(grid)).flatten(0, 1), inside.flatten(0, 1))
            x = kept(x.unflatten(0, inside.shape[:2]))
            states = x + _positions(rows, columns, ink, x)
        places = rows * inside[:, 0].sum(1, keepdim=True) + columns
        progress = _progress(ink.sum(1)).gather(1, columns)
        return GridMemory(
            states, mask, places=places, features=features, ink=kept(ink), progress=progress
        )

    def loss(self, batch: Batch, memory: Memory, focus: Focus) -> Tensor:
        """Teaches the cells their symbols, and attention where those are, from the first step.

        As in IBM Model 2, each drawn token comes from one cell, likely one as far through the ink
        as the token is through the text. Attention is then led to the cells that explain it.
        """
        assert isinstance(memory, GridMemory)
        targets = batch["target"].long()
        drawn = self.drawn[targets]  # [batch, target]
        spotted = self.spotter(memory.features).log_softmax(2, dtype=torch.float32)
        places = targets[:, None].expand(-1, spotted.shape[1], -1)
        joint = spotted.gather(2, places).mT + _log_prior(drawn, memory)
        losses = -SPOTTING_WEIGHT * joint.logsumexp(2)
        if focus.attention is not None:
            fits = (joint - joint.amax(2, keepdim=True)).detach().exp()  # [batch, target, source]
            paid = (focus.attention * fits).sum(2) / ENOUGH_ATTENTION
            losses = losses - GUIDING_WEIGHT * (paid + 1e-4).clamp(max=1).log()
        return (losses * drawn).sum() / drawn.sum().clamp(min=1)


def _positions(rows: Tensor, columns: Tensor, grid: Tensor, like: Tensor) -> Tensor:
    """Sinusoids: half the width for each cell's row, and half for its column."""
    table = positions(max(grid.shape[1:]), like[..., : like.shape[-1] // 2])
    return torch.cat([table[rows], table[columns]], 2)


def _progress(amounts: Tensor) -> Tensor:
    """[batch, length]: the share of the whole that lies before the middle of each amount."""
    return (amounts.cumsum(1) - amounts / 2) / amounts.sum(1, keepdim=True).clamp(min=1e-6)


def _log_prior(drawn: Tensor, memory: GridMemory) -> Tensor:
    """[batch, target, source]: where each token's symbol may be, before looking."""
    spread = SPREAD + 0.5 / drawn.sum(1).clamp(min=1)[:, None, None]
    distance = (_progress(drawn.float())[..., None] - memory.progress[:, None]) / spread
    return ((memory.ink + 1e-9).log()[:, None] - distance**2 / 2).log_softmax(2)
