"""Encoding cells, and recovering them from a decoder's states (Wiseman, Shieber and Rush, 2017)."""

from collections.abc import Sequence
from itertools import combinations

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from gentool.nn.dropout import Dropout


class CellEmbedding(nn.Module):
    """A cell from its parts, such as entity, field and value. `sizes` counts each part's ids."""

    def __init__(self, sizes: Sequence[int], width: int) -> None:
        super().__init__()
        self.parts = nn.ModuleList(nn.Embedding(size, width // 2) for size in sizes)
        self.join = nn.Linear(len(sizes) * (width // 2), width)
        self.dropout = Dropout()

    def forward(self, cells: Tensor) -> Tensor:
        """[..., parts] ids to [..., width]."""
        parts = [embed(ids) for embed, ids in zip(self.parts, cells.unbind(-1), strict=True)]
        return F.relu(self.join(self.dropout(torch.cat(parts, -1))))


class Reconstruction(nn.Module):
    """Each block of decoder states makes a few guesses at a cell, and each should hit one."""

    def __init__(self, sizes: Sequence[int], width: int, block: int, guesses: int) -> None:
        super().__init__()
        self.sizes, self.block, self.guesses = list(sizes), block, guesses
        self.filters = nn.ModuleList(
            nn.Conv1d(width, width // 2, size, padding="same") for size in (3, 5)
        )
        self.guess = nn.Sequential(
            nn.Linear(width, width), nn.ReLU(), nn.Linear(width, guesses * sum(sizes))
        )

    def forward(self, states: Tensor, real: Tensor) -> tuple[list[Tensor], Tensor]:
        """For each part, [batch, block, guess, id] log-probabilities; and which blocks are real.

        `states` is [batch, target, width], and `real`, [batch, target], is False on padding.
        """
        spare = (0, -real.shape[1] % self.block)
        real, states = F.pad(real, spare), F.pad((states * real[..., None]).mT, spare)
        found = torch.cat([each(states) for each in self.filters], 1).relu() * real[:, None]
        blocks = found.unflatten(2, (-1, self.block)).amax(3).mT  # [batch, block, width]
        scores = self.guess(blocks).float().unflatten(2, (self.guesses, -1))
        return [part.log_softmax(3) for part in scores.split(self.sizes, 3)], real[:, :: self.block]


def nearest_cell_loss(guesses: Sequence[Tensor], cells: Tensor, mask: Tensor) -> Tensor:
    """[batch, block]: the sum over guesses of minus the log-probability of the likeliest cell.

    `cells` is [batch, cell, part], and `mask`, [batch, cell], is False where there is none.
    """
    fits = torch.stack(
        [
            guess.take_along_dim(ids[:, None, None], 3)
            for guess, ids in zip(guesses, cells.unbind(2), strict=True)
        ]
    ).sum(0)
    return -fits.masked_fill(~mask[:, None, None], -torch.inf).amax(3).sum(2)


def total_variation(guesses: Sequence[Tensor]) -> Tensor:
    """[batch, block]: the mean distance between two guesses, over parts and pairs. From 0 to 1."""
    pairs = (pair for guess in guesses for pair in combinations(guess.exp().unbind(2), 2))
    return torch.stack([(one - other).abs().sum(2) / 2 for one, other in pairs]).mean(0)
