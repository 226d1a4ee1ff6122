"""Batched beam search. Only live hypotheses hold a row, so a sure model costs little."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol, TypeVar

import torch
from torch import Tensor

State = TypeVar("State")


class Stepper(Protocol[State]):
    """A model as the search sees it. A state holds one row for each hypothesis."""

    start_token: int
    end_token: int

    def step(self, state: State, last: Tensor) -> tuple[Tensor, State]:
        """Read each row's `last` token; score the next, [rows, tokens], -inf where forbidden."""

    def select(self, state: State, rows: Tensor) -> State:
        """The state of these rows, which may repeat. Each input's rows stay together."""


@dataclass(frozen=True)
class Beam:
    width: int
    max_tokens: int
    n_best: int = 1
    margin: float = math.inf  # a hypothesis this far behind its input's leader is dropped
    divisor: Callable[[int], float] = lambda tokens: 1.0  # of a finished score; it must not fall
    early_stopping: bool = False  # an input is done once `width` of its hypotheses have ended


class Hypothesis(NamedTuple):
    tokens: list[int]  # with the end token
    score: float
    origin: int  # the row of the first state that it grew from


class Expansion(NamedTuple):
    """The hypotheses that one step made."""

    parents: Tensor  # their places in the expansion before
    tokens: Tensor
    owners: Tensor  # their inputs
    scores: Tensor


def beam_search(
    stepper: Stepper[State],
    state: State,
    priors: Tensor,
    beam: Beam,
    penalty: Callable[[State], Tensor] | None = None,
    history: list[Expansion] | None = None,
) -> list[list[Hypothesis]]:
    """Each input's best finished hypotheses, best first; none if no path ends in time.

    An input may begin from several rows. `priors`, [inputs, beginnings], holds their scores or
    -inf, and `state` has a row for each finite one, in order. `penalty` gives what each row would
    add to its score by ending, at most 0. An empty `history` is filled with the steps taken.
    """
    owners, ranks = priors.isfinite().nonzero(as_tuple=True)  # [rows]
    scores = priors[owners, ranks]
    places = torch.arange(len(owners), device=priors.device)
    last = torch.full_like(owners, stepper.start_token)
    finished = priors.new_full((len(priors), beam.n_best), -math.inf)
    ends = owners.new_zeros(len(priors))
    ranks_held = max(beam.width, priors.shape[1])
    history = [] if history is None else history
    endings: list[tuple[Tensor, Tensor]] = []  # for each step, places and final scores

    while len(owners) and len(history) < beam.max_tokens:
        next_scores, state = stepper.step(state, last)
        next_scores, next_tokens = top_k(next_scores, min(beam.width, next_scores.shape[1]))
        choices = next_scores.shape[1]

        # Each input's rows compete side by side: [inputs, ranks, choices].
        grid = priors.new_full((len(priors), ranks_held, choices), -math.inf)
        grid[owners, ranks] = scores[:, None] + next_scores
        row_at = owners.new_zeros(len(priors), ranks_held)
        row_at[owners, ranks] = torch.arange(len(owners), device=priors.device)
        best, picks = grid.flatten(1).topk(beam.width)  # [inputs, width]

        divisor = beam.divisor(len(history) + 1)
        floor = torch.maximum(best[:, :1] - beam.margin, _floor(finished, divisor, beam))
        owners, ranks = (best > floor).nonzero(as_tuple=True)
        scores, picks = best[owners, ranks], picks[owners, ranks]
        rows = row_at[owners, picks // choices]
        last = next_tokens[rows, picks % choices]
        history.append(Expansion(places[rows], last, owners, scores))

        going = last != stepper.end_token
        ended = (~going).nonzero()[:, 0]
        final = scores[ended] / divisor
        if len(ended):
            if penalty:
                final += penalty(state)[rows[ended]]
            best.fill_(-math.inf)[owners[ended], ranks[ended]] = final
            finished = torch.cat([finished, best], 1).topk(beam.n_best).values
            if beam.early_stopping:
                ends += owners[ended].bincount(minlength=len(priors))
                going &= ends[owners] < beam.width
        endings.append((ended, final))
        places = (going & (scores > _floor(finished, divisor, beam)[owners, 0])).nonzero()[:, 0]
        owners, ranks, scores, last = owners[places], ranks[places], scores[places], last[places]
        state = stepper.select(state, rows[places])

    return _trace_back(history, endings, len(priors), beam.n_best)


def top_k(scores: Tensor, k: int) -> tuple[Tensor, Tensor]:
    """`scores.topk(k)`. On a CPU, a long row is first narrowed to its k best blocks."""
    rows, size = scores.shape
    block = 32 if size < 16_000 else 64
    if scores.is_cuda or size < max(3000, 4 * k * block):
        return scores.topk(k)
    # A block is every `count`th token, since a maximum down columns is far faster than along rows.
    count = size // block
    whole = count * block
    blocks = scores[:, :whole].unflatten(1, (block, count)).amax(1).topk(k).indices
    inside = (blocks[:, :, None] + count * torch.arange(block)).flatten(1)
    candidates = torch.cat([inside, torch.arange(whole, size).expand(rows, -1)], 1)
    best, picks = scores.gather(1, candidates).topk(k)
    return best, candidates.gather(1, picks)


def _floor(finished: Tensor, divisor: float, beam: Beam) -> Tensor:
    """[inputs, 1]: the score under which a hypothesis cannot, or hardly can, be among the best."""
    worst = finished[:, -1:]
    return torch.maximum(worst * beam.divisor(beam.max_tokens), worst * divisor - beam.margin)


def _trace_back(
    history: list[Expansion], endings: list[tuple[Tensor, Tensor]], inputs: int, n_best: int
) -> list[list[Hypothesis]]:
    ends = []
    for step, (made, (places, scores)) in enumerate(zip(history, endings, strict=True)):
        found = zip(scores.tolist(), made.owners[places].tolist(), places.tolist(), strict=True)
        ends += [(score, owner, step, place) for score, owner, place in found]
    ends.sort(key=lambda end: -end[0])

    links = [(made.parents.tolist(), made.tokens.tolist()) for made in history]
    results: list[list[Hypothesis]] = [[] for _ in range(inputs)]
    for score, owner, step, place in ends:
        if len(results[owner]) < n_best:
            path = []
            for parents, tokens in links[step::-1]:
                path.append(tokens[place])
                place = parents[place]
            results[owner].append(Hypothesis(path[::-1], score, place))
    return results
