"""Random generation over the same step interface as the beam search."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from gentool.search.beam import Hypothesis, Stepper

State = TypeVar("State")

FIRST_CANDIDATES = 64


@dataclass(frozen=True)
class Sampling:
    """Applied in this order. The defaults draw from the model's own distribution."""

    temperature: float = 1.0  # 0 takes the likeliest token
    top_k: int = 0  # keep the k likeliest; 0 keeps all
    top_p: float = 1.0  # keep the fewest tokens that hold this much of what is left


def draw(
    stepper: Stepper[State],
    state: State,
    seeds: Sequence[int],
    sampling: Sampling,
    device: torch.device,
) -> list[Hypothesis]:
    """A sample for each row of `state`, which depends on its own seed and not on the other rows.

    The stepper must come to its end token. The score is its own, before `sampling` reshapes it.
    """
    generators = [np.random.default_rng(seed) for seed in seeds]
    live = torch.arange(len(seeds), device=device)
    last = torch.full_like(live, stepper.start_token)
    paths: list[list[int]] = [[] for _ in seeds]
    totals = torch.zeros(len(seeds), device=device)

    while rows := live.tolist():
        scores, state = stepper.step(state, last)
        scores = scores.float()
        if sampling.temperature:
            last = _choose(weigh(scores, sampling), [generators[row] for row in rows])
        else:
            last = scores.argmax(1)
        totals[live] += scores.gather(1, last[:, None])[:, 0]
        for row, token in zip(rows, last.tolist(), strict=True):
            paths[row].append(token)

        going = (last != stepper.end_token).nonzero()[:, 0]
        if 0 < len(going) < len(live):
            state = stepper.select(state, going)
        live, last = live[going], last[going]
    return list(map(Hypothesis, paths, totals.tolist(), range(len(paths))))


def weigh(scores: Tensor, sampling: Sampling) -> Tensor:
    """Weights in proportion to the chance of drawing each token, [rows, tokens]."""
    weights = (scores - scores.amax(1, keepdim=True)).div_(sampling.temperature).exp_()
    if 0 < sampling.top_k < weights.shape[1]:
        weights *= weights >= weights.topk(sampling.top_k).values[:, -1:]
    if sampling.top_p < 1:
        weights *= weights >= _nucleus_floor(weights, sampling.top_p)
    return weights


def _nucleus_floor(weights: Tensor, top_p: float) -> Tensor:
    """The least weight to keep, [rows, 1]. Most rows show it without sorting every token."""
    wanted = top_p * weights.sum(1, keepdim=True)
    floors = torch.zeros_like(wanted)
    rows = torch.arange(len(weights), device=weights.device)
    candidates = FIRST_CANDIDATES
    while len(rows):
        best = weights[rows].topk(min(candidates, weights.shape[1])).values
        short = (best.cumsum(1) < wanted[rows]).sum(1, keepdim=True)
        floors[rows] = best.gather(1, short.clamp(max=best.shape[1] - 1))
        rows, candidates = rows[short[:, 0] == candidates], candidates * 16
    return floors


def _choose(weights: Tensor, generators: Sequence[np.random.Generator]) -> Tensor:
    """A race between blocks of tokens, then one inside the winning block (the Gumbel-max trick).

    Rounding, which varies with the batch, changes a race's winner only in a dead heat. It would
    move a draw along the cumulative sum far more often.
    """
    side = math.isqrt(weights.shape[1] - 1) + 1
    blocks = F.pad(weights, (0, side * side - weights.shape[1])).view(-1, side, side)
    noise = np.stack([generator.standard_exponential((2, side)) for generator in generators])
    times = torch.from_numpy(noise).to(weights)
    block = (blocks.sum(2) / times[:, 0]).argmax(1)
    inside = blocks[torch.arange(len(block), device=block.device), block]
    return block * side + (inside / times[:, 1]).argmax(1)
