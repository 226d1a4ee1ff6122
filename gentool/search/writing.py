"""Searching for a writer's best texts, and scoring given ones, in batches of like size."""

import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any, NamedTuple, TypeVar, cast

import torch

from gentool.records.workers import map_forked
from gentool.search.beam import Beam, Expansion, Hypothesis, beam_search
from gentool.search.constraints import Constrained
from gentool.search.writer import MOST_TOKENS, Covering, Decoding, Search, Writer

T = TypeVar("T")


@dataclass(frozen=True)
class Request:
    """One part of a record, with the tokens that its output must begin with."""

    source: Any
    prefix: list[int] = field(default_factory=list)
    room: int = MOST_TOKENS


class Output(NamedTuple):
    text: str
    tokens: list[int]  # less the end token
    score: float
    truncated: bool  # it was stopped at the limit of length
    search: tuple[Sequence[Expansion], int] = ((), 0)  # if traced: its batch's, and its place


class Likelihood(NamedTuple):
    score: float  # with the penalties, as the search has it
    log_probability: float
    tokens: int  # with the end token


def write(
    writer: Writer[Any], requests: Sequence[Request], how: Decoding, traced: bool = False
) -> list[list[Output]]:
    """For each request, up to `n_best` different texts, best first."""

    def write_batch(places: list[int]) -> list[list[Output]]:
        return _write_batch(writer, [requests[place] for place in places], how, traced)

    sizes = [writer.size(each.source) for each in requests]
    return share(write_batch, sizes, writer, how.beam, alone=traced)


def share(
    work: Callable[[list[int]], list[T]],
    sizes: Sequence[int],
    writer: Writer[Any],
    beam: int,
    alone: bool = False,
) -> list[T]:
    """`work` on the places of each batch. A step's tensors are small, so a core takes a batch."""
    cores = 1 if alone or writer.device.type != "cpu" else torch.get_num_threads()
    groups = batches(sizes, writer, beam)[::-1]  # the slowest first, so that all end together
    results = chain.from_iterable(map_forked(work, groups, cores))
    by_place = dict(zip(chain.from_iterable(groups), results, strict=True))
    return [by_place[place] for place in range(len(sizes))]


def _write_batch(
    writer: Writer[Any], requests: Sequence[Request], how: Decoding, traced: bool
) -> list[list[Output]]:
    history: list[Expansion] = []
    outputs = []
    for owner, hypotheses in enumerate(search(writer, requests, how, history)):
        source, limit = requests[owner].source, limit_of(writer, requests[owner], how)
        trace = (history if traced else (), owner)
        outputs.append(
            [
                Output(writer.decode(said, source), said, score, len(said) >= limit, trace)
                for (*said, _), score, _ in hypotheses
            ]
        )
    _respell(writer, requests, outputs, how)
    return [_distinct(each) for each in outputs]


def rescore(writer: Writer[Any], requests: Sequence[Request], how: Decoding) -> list[Likelihood]:
    """How the search would score each request's `prefix`, as a whole output."""
    how = replace(how, beam=1, n_best=1, min_length=0, max_length=0, block_ngrams=0)

    def score_batch(places: list[int]) -> list[Likelihood]:
        history: list[Expansion] = []
        found = search(writer, [requests[place] for place in places], how, history)
        totals = torch.zeros(len(places), device=writer.device)
        for made in history:
            totals[made.owners] = made.scores
        pairs = zip(found, totals.tolist(), strict=True)
        return [Likelihood(best.score, total, len(best.tokens)) for (best,), total in pairs]

    sizes = [max(writer.size(each.source), len(each.prefix)) for each in requests]
    return share(score_batch, sizes, writer, beam=2)


@torch.inference_mode()
def search(
    writer: Writer[Any],
    requests: Sequence[Request],
    how: Decoding,
    history: list[Expansion] | None = None,
) -> list[list[Hypothesis]]:
    """The beam search over one batch."""
    limits = [limit_of(writer, request, how) for request in requests]
    sources, prefixes = [each.source for each in requests], [each.prefix for each in requests]
    stepper, state = writer.begin(sources, Search(limits, covered=how.coverage_penalty > 0))
    held = Constrained(stepper, prefixes, limits, writer.device, how.min_length, how.block_ngrams)
    margin = how.margin if how.n_best == 1 else math.inf
    width = max(how.beam, how.n_best)
    beam = Beam(width, max(limits) + 1, how.n_best, margin, how.divisor, how.early_stopping)

    def penalty(progress: Any) -> torch.Tensor:
        return how.coverage_penalty * cast(Covering, stepper).coverage(progress.inner)

    priors = torch.zeros(len(requests), 1, device=writer.device)
    covering = penalty if how.coverage_penalty else None
    return beam_search(held, held.first_state(state), priors, beam, covering, history)


def limit_of(writer: Writer[Any], request: Request, how: Decoding) -> int:
    """The most tokens that the output may have. A prefix is never cut."""
    if how.max_length is not None:
        return min(max(how.max_length, len(request.prefix)), request.room)
    usual = writer.longest(request.source) + len(request.prefix)
    return min(max(usual, 2 * how.min_length), request.room)


def batches(sizes: Sequence[int], writer: Writer[Any], beam: int) -> list[list[int]]:
    """The places of the sizes, in groups that fit the writer's `batch_tokens`.

    If one group will not do, there is an even number of equal cost, so that cores share them well.
    """
    order = sorted(range(len(sizes)), key=sizes.__getitem__)

    def split(budget: int) -> list[list[int]]:
        groups: list[list[int]] = []
        for place in order:
            if not groups or (len(groups[-1]) + 1) * sizes[place] * beam > budget:
                groups.append([])
            groups[-1].append(place)
        return groups

    if len(groups := split(writer.batch_tokens)) < 2:
        return groups
    most = len(groups) + len(groups) % 2
    return split(bisect_left(range(writer.batch_tokens), True, key=lambda n: len(split(n)) <= most))


def _respell(
    writer: Writer[Any], requests: Sequence[Request], outputs: list[list[Output]], how: Decoding
) -> None:
    """A search may reach a text by unusual tokens. Its score must be that of the usual ones."""
    places, usual = [], []
    for request, own in zip(requests, outputs, strict=True):
        for rank, output in enumerate(own):
            tokens = writer.encode(output.text, request.source)
            if tokens != output.tokens and len(tokens) <= request.room:
                places.append((own, rank))
                usual.append(Request(request.source, tokens))
    for (own, rank), likelihood in zip(places, rescore(writer, usual, how), strict=True):
        own[rank] = own[rank]._replace(score=likelihood.score)


def _distinct(outputs: list[Output]) -> list[Output]:
    best: dict[str, Output] = {}
    for output in sorted(outputs, key=lambda output: -output.score):
        best.setdefault(output.text, output)
    return list(best.values())
