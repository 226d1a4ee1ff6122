"""The `trace` of finished outputs. It runs after the search, so it cannot change them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import torch
from torch import Tensor

from gentool.nn.padding import pad
from gentool.records import Record
from gentool.search.inspection import Inspection, Inspector, next_piece, pieces
from gentool.search.neighbors import Neighbors
from gentool.search.tree import Path, branches
from gentool.search.writer import Decoding, Search, Writer
from gentool.search.writing import Output, Request, batches, limit_of

ALTERNATIVES = 5
UNITS = 10_000  # probabilities have four decimals
END: Record = {"text": "", "end": True}


class Choice(NamedTuple):
    token: int
    probability: float
    likeliest: list[tuple[int, float]]


@dataclass(frozen=True)
class Tracer:
    """Any writer gives probabilities and a beam. Attention and states need an `inspector`."""

    writer: Writer[Any]
    how: Decoding
    inspector: Inspector | None = None
    neighbors: Neighbors | None = None

    @torch.inference_mode()
    def __call__(self, requests: Sequence[Request], outputs: Sequence[Output]) -> list[Record]:
        """The part of a trace that tells of each request's output."""
        parts: dict[int, Record] = {}
        pairs = zip(requests, outputs, strict=True)
        sizes = [max(self.writer.size(ask.source), len(said.tokens)) for ask, said in pairs]
        for places in batches(sizes, self.writer, self.how.beam):
            asked, said = [requests[at] for at in places], [outputs[at] for at in places]
            parts.update(zip(places, self._trace_batch(asked, said), strict=True))
        return [parts[place] for place in range(len(requests))]

    def _trace_batch(self, requests: list[Request], outputs: list[Output]) -> list[Record]:
        sources, tokens = [each.source for each in requests], [each.tokens for each in outputs]
        parts = list(map(self._part, sources, outputs, self._replay(requests, tokens)))
        if self.inspector:
            inspections = self.inspector.inspect(sources, tokens)
            for part, source, inspection in zip(parts, sources, inspections, strict=True):
                part |= self.inspector.layout(source)
                _add_attention(part["steps"], inspection)
            if self.neighbors:
                self.neighbors.add_to(parts, inspections)
        return parts

    def _replay(self, requests: list[Request], outputs: list[list[int]]) -> list[list[Choice]]:
        """Step the model through each output, and note what it would rather have said."""
        search = Search([limit_of(self.writer, request, self.how) for request in requests])
        stepper, state = self.writer.begin([request.source for request in requests], search)
        said = pad([[*tokens, stepper.end_token] for tokens in outputs], self.writer.device)
        owners = torch.arange(len(outputs), device=said.device)
        last = torch.full_like(owners, stepper.start_token)
        choices: list[list[Choice]] = [[] for _ in outputs]
        for column in said.T:
            scores, state = stepper.step(state, last)  # [rows, tokens]
            last = column[owners]
            for owner, choice in zip(owners.tolist(), _choices(scores.float(), last), strict=True):
                choices[owner].append(choice)
            going = (last != stepper.end_token).nonzero()[:, 0]
            owners, last, state = owners[going], last[going], stepper.select(state, going)
        return choices

    def _part(self, source: Any, output: Output, choices: list[Choice]) -> Record:
        path = tuple(choice.token for choice in choices)
        opening = self.inspector.decode_opening if self.inspector else self.writer.decode
        decode = cache(lambda tokens: opening(tokens, source))
        own = [*({"text": text} for text in pieces(path[:-1], decode)), END]

        def label(tokens: Path) -> Record:
            if tokens == path[: len(tokens)]:
                return own[len(tokens) - 1]
            if tokens[-1] == path[-1]:
                return END
            return {"text": next_piece(tokens[:-1], tokens[-1], decode)}

        steps = [
            own[at]
            | {
                "probability": choice.probability,
                "alternatives": [
                    label((*path[:at], token)) | {"probability": probability}
                    for token, probability in choice.likeliest
                ],
            }
            for at, choice in enumerate(choices)
        ]
        return {"steps": steps, "beam": branches(*output.search, path, label)}


def _choices(scores: Tensor, taken: Tensor) -> Iterator[Choice]:
    """For each row. A token that the model rules out is no alternative."""
    best, tokens = scores.topk(min(ALTERNATIVES, scores.shape[1]))
    own = scores.gather(1, taken[:, None])[:, 0]
    columns = (taken, own.exp(), tokens, best.exp())
    for token, probability, others, shares in zip(*(x.tolist() for x in columns), strict=True):
        likeliest = [(other, round(p, 4)) for other, p in zip(others, shares, strict=True) if p]
        yield Choice(token, round(probability, 4), likeliest)


def _add_attention(steps: list[Record], inspection: Inspection) -> None:
    if inspection.attention is not None:
        for step, row in zip(steps, rounded_shares(inspection.attention), strict=True):
            step["attention"] = row
    if inspection.copy is not None:
        for step, probability in zip(steps, inspection.copy.tolist(), strict=True):
            step["copy"] = round(probability, 4)


def rounded_shares(rows: Tensor) -> list[list[float]]:
    """Rounded by largest remainders, so that even a row of a thousand still sums to one."""
    exact = UNITS * rows.double() / rows.double().sum(1, keepdim=True)
    units = exact.floor()
    ranks = (units - exact).argsort(1).argsort(1)
    units += ranks < UNITS - units.sum(1, keepdim=True)
    return (units / UNITS).tolist()
