"""Several models that write as one, by the mean of their probabilities."""

import math
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from gentool.records import GentoolError
from gentool.search.beam import Stepper
from gentool.search.writer import Search, Writer


class Ensemble:
    """A Writer. The members read and spell alike, so the first does that for all."""

    def __init__(self, members: Sequence[Writer[Any]]) -> None:
        first = members[0]
        if any(member.vocabulary != first.vocabulary for member in members):
            raise GentoolError(
                "the models have different vocabularies, so they cannot be ensembled; "
                "train them on the same records, with the same --copy and --vocabulary"
            )
        self.members = members
        self.decoding, self.vocabulary, self.device = first.decoding, first.vocabulary, first.device
        self.batch_tokens = min(member.batch_tokens for member in members)
        self.read, self.size, self.longest = first.read, first.size, first.longest
        self.encode, self.decode = first.encode, first.decode

    def begin(self, sources: Sequence[Any], search: Search) -> tuple["_Steppers", list[Any]]:
        steppers, states = zip(*(each.begin(sources, search) for each in self.members), strict=True)
        return _Steppers(steppers), list(states)


class _Steppers:
    def __init__(self, steppers: Sequence[Stepper[Any]]) -> None:
        self.steppers: Sequence[Any] = steppers
        self.start_token, self.end_token = steppers[0].start_token, steppers[0].end_token

    def step(self, state: list[Any], last: Tensor) -> tuple[Tensor, list[Any]]:
        steps = (each.step(own, last) for each, own in zip(self.steppers, state, strict=True))
        scores, states = zip(*steps, strict=True)
        return torch.stack([each.float() for each in scores]).logsumexp(0) - math.log(
            len(scores)
        ), list(states)

    def select(self, state: list[Any], rows: Tensor) -> list[Any]:
        return [each.select(own, rows) for each, own in zip(self.steppers, state, strict=True)]

    def coverage(self, state: list[Any]) -> Tensor:
        each = [stepper.coverage(own) for stepper, own in zip(self.steppers, state, strict=True)]
        return torch.stack(each).mean(0)
