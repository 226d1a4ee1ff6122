"""Learning to predict tokens, from a corpus that streams past."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np
import torch
from torch import Tensor

from gentool.nn.padding import Arrays
from gentool.records import GentoolError
from gentool.training.spool import SpooledBatches

T = TypeVar("T")

Batch = dict[str, Tensor]
Group = list[Arrays]  # examples that are held out together, or not at all

PADDING = -1
HELD_SHARE, MOST_HELD_TOKENS = 0.05, 30_000
SURVEYED = 300  # items


def example(**sequences: Sequence[int]) -> Arrays:
    """Tokens are stored one higher, since batches are padded with 0, which may be a token."""
    return {name: np.array(tokens, np.int32) + 1 for name, tokens in sequences.items()}


def tokens_in(batch: Batch, name: str) -> Tensor:
    """[batch, length], with PADDING after each row's end."""
    return batch[name].long() - 1


def windows(tokens: Sequence[int], context: int) -> Iterator[Group]:
    """`target`s in which every token but the first is predicted once, from at most `context`."""
    for start in range(0, len(tokens) - 1, context):
        yield [example(target=tokens[start : start + context + 1])]


@dataclass(frozen=True)
class Corpus(Generic[T]):
    """`train` may be read more than once. With no `valid`, a slice of it is held out."""

    train: Iterable[T]
    valid: Iterable[T] | None
    scratch: Path

    def measure(self, groups: Callable[[T], Iterable[Group]]) -> tuple[int, int]:
        """The number of items, and about how many tokens their examples have."""
        items = sum(1 for _ in self.train)
        stride = items // SURVEYED + 1
        some = (group for item in islice(self.train, 0, None, stride) for group in groups(item))
        return items, max(1, stride * sum(sum(_lengths(each)) for group in some for each in group))

    def batches(
        self,
        groups: Callable[[T], Iterable[Group]],
        tokens: int,
        budget: int,
        device: torch.device,
        seed: int,
    ) -> tuple[SpooledBatches, SpooledBatches]:
        """Training and validation batches of `budget`, where the corpus has about `tokens`."""
        chance, held = random.Random(seed), list[Arrays]()
        share = min(HELD_SHARE, MOST_HELD_TOKENS / tokens) if self.valid is None else 0

        def examples(items: Iterable[T], share: float) -> Iterator[Arrays]:
            for place, group in enumerate(group for item in items for group in groups(item)):
                if place and chance.random() < share:
                    held.extend(group)
                else:
                    yield from group

        train, valid = (
            SpooledBatches(each, _lengths, budget, device, self.scratch)
            for each in (
                examples(self.train, share),
                examples(self.valid, 0) if self.valid else held,
            )
        )
        if not train:
            raise GentoolError("every example is empty or too long; check the records")
        return train, valid


def _lengths(example: Arrays) -> tuple[int, ...]:
    return tuple(map(len, example.values()))
