"""Batched beam search. Only live hypotheses hold a row, so a sure model costs little."""

import math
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
        """The state of these rows, which may repeat."""


@dataclass(frozen=True)
class Beam:
    width: int
    max_tokens: int
    n_best: int = 1
    margin: float = math.inf  # a hypothesis this far behind its input's leader is dropped


class Hypothesis(NamedTuple):
    tokens: list[int]  # with the end token
    score: float
    origin: int  # the row of the first state that it grew from


class _Expansion(NamedTuple):
    """The hypotheses that one step made."""

    parents: Tensor  # their places in the expansion before
    tokens: Tensor
    owners: Tensor  # their inputs
    scores: Tensor


def beam_search(
    stepper: Stepper[State], state: State, priors: Tensor, beam: Beam
) -> list[list[Hypothesis]]:
    """Each input's best finished hypotheses, best first; none if no path ends in time.

    An input may begin from several rows. `priors`, [inputs, beginnings], holds their scores or
    -inf, and `state` has a row for each finite one, in order.
    """
    owners, ranks = priors.isfinite().nonzero(as_tuple=True)  # [rows]
    scores = priors[owners, ranks]
    places = torch.arange(len(owners), device=priors.device)
    last = torch.full_like(owners, stepper.start_token)
    finished = priors.new_full((len(priors), beam.n_best), -math.inf)
    ranks_held = max(beam.width, priors.shape[1])
    history: list[_Expansion] = []

    while len(owners) and len(history) < beam.max_tokens:
        next_scores, state = stepper.step(state, last)
        next_scores, next_tokens = next_scores.topk(min(beam.width, next_scores.shape[1]))
        choices = next_scores.shape[1]

        # Each input's rows compete side by side: [inputs, ranks, choices].
        grid = priors.new_full((len(priors), ranks_held, choices), -math.inf)
        grid[owners, ranks] = scores[:, None] + next_scores
        row_at = owners.new_zeros(len(priors), ranks_held)
        row_at[owners, ranks] = torch.arange(len(owners), device=priors.device)
        best, picks = grid.flatten(1).topk(beam.width)  # [inputs, width]

        floor = torch.maximum(best[:, :1] - beam.margin, finished[:, -1:])
        owners, ranks = (best > floor).nonzero(as_tuple=True)
        scores, picks = best[owners, ranks], picks[owners, ranks]
        rows = row_at[owners, picks // choices]
        last = next_tokens[rows, picks % choices]
        history.append(_Expansion(places[rows], last, owners, scores))

        ended = last == stepper.end_token
        if ended.any():
            best.fill_(-math.inf)[owners[ended], ranks[ended]] = scores[ended]
            finished = torch.cat([finished, best], 1).topk(beam.n_best).values
        places = (~ended & (scores > finished[owners, -1])).nonzero()[:, 0]
        owners, ranks, scores, last = owners[places], ranks[places], scores[places], last[places]
        state = stepper.select(state, rows[places])

    return _trace_back(history, len(priors), stepper.end_token, beam.n_best)


def _trace_back(
    history: list[_Expansion], inputs: int, end_token: int, n_best: int
) -> list[list[Hypothesis]]:
    ends = []
    for step, made in enumerate(history):
        places = (made.tokens == end_token).nonzero()[:, 0]
        found = zip(*(x.tolist() for x in (made.scores[places], made.owners[places], places)))  # noqa: B905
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
