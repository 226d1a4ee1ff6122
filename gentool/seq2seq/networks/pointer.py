"""One head of attention over the source, which a model reads through, copies by and covers."""

import math

import torch
from torch import Tensor, nn
from torch.nn.functional import pad, softplus

from gentool.nn.attention import mask_bias
from gentool.seq2seq.networks.encoders import Memory
from gentool.seq2seq.settings import Architecture

LONGEST_RUN = 3


class Pointer(nn.Module):
    """`queries` below are a text's steps in training, and an input's hypotheses in a search."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        width = architecture.width
        self.query = nn.Linear(width, width, bias=False)
        nn.init.normal_(self.query.weight, std=0.5 / math.sqrt(width))
        self.follow = nn.Linear(width, LONGEST_RUN + 1) if architecture.copy else None
        self.avoid = nn.Linear(width, 1) if architecture.coverage else None

    def scores(self, states: Tensor, memory: Memory, runs: Tensor | None) -> Tensor:
        """[batch, queries, source], in fp32 and before coverage.

        `runs` says how many of the tokens just said lie right before each position. With it, going
        on with a copied phrase takes no learning, which a small corpus could not provide.
        """
        scores = (self.query(states) @ memory.states.mT).float() / math.sqrt(states.shape[-1])
        if self.follow and runs is not None:
            scores = scores + self.follow(states).float().gather(2, runs)
        return scores + mask_bias(memory.mask, scores.dtype)[:, None]

    def aversion(self, states: Tensor) -> Tensor:
        """[..., 1]: how much each unit of past attention takes from a position's score."""
        assert self.avoid
        return 2 * softplus(self.avoid(states).float())

    def weigh_text(self, scores: Tensor, states: Tensor) -> tuple[Tensor, Tensor]:
        """A whole text's scores, less what earlier attention takes, and their softmax."""
        if not self.avoid:
            return scores, scores.softmax(-1)
        covered = torch.zeros_like(scores[:, 0])
        steps = []
        for own, aversion in zip(scores.unbind(1), self.aversion(states).unbind(1), strict=True):
            steps.append(torch.addcmul(own, aversion, covered, value=-1))
            covered = covered + steps[-1].softmax(-1)
        scores = torch.stack(steps, 1)
        return scores, scores.softmax(-1)


def runs_of_text(said: Tensor, source: Tensor) -> Tensor:
    """[batch, target, source]: `next_runs` at every step of a text."""
    matches = pad(said[:, :, None] == source[:, None, :-1], (1, 0))
    runs, unbroken = matches.to(torch.uint8), matches
    for _ in range(LONGEST_RUN - 1):
        unbroken = matches & pad(unbroken[:, :-1, :-1], (1, 0, 1, 0))
        runs += unbroken
    return runs.long()


def next_runs(runs: Tensor, last: Tensor, source: Tensor) -> Tensor:
    """[rows, source], once each row has said `last`."""
    longer = (runs[:, :-1] + 1).clamp(max=LONGEST_RUN)
    return pad(longer * (source[:, :-1] == last[:, None]), (1, 0))


def overlap(attention: Tensor) -> Tensor:
    """[batch, target]: See, Liu and Manning's loss, the attention that was paid before."""
    return torch.minimum(attention, attention.cumsum(1) - attention).sum(2)
