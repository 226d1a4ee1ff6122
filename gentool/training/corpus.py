"""A corpus that streams past, as training and validation batches on disk."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from gentool.nn.device import default_device
from gentool.nn.padding import Arrays
from gentool.records import GentoolError
from gentool.training.spool import SpooledBatches

T = TypeVar("T")

HELD_SHARE, MOST_HELD_TOKENS = 0.05, 30_000
SURVEYED = 300  # items


class Group(NamedTuple):
    """Examples that are held out together, or not at all."""

    examples: list[Arrays]
    skipped: int = 0  # references that gave no example
    truncated: bool = False  # their source was cut


class Size(NamedTuple):
    items: int
    tokens: int  # estimated from a sample


class Batches(NamedTuple):
    train: SpooledBatches
    valid: SpooledBatches
    counts: Counter[str]  # of the training examples


Grouper = Callable[[T], Iterable[Group]]
Lengths = Callable[[Arrays], tuple[int, ...]]


def plain_lengths(example: Arrays) -> tuple[int, ...]:
    return tuple(map(len, example.values()))


@dataclass(frozen=True)
class Corpus(Generic[T]):
    """`train` may be read more than once. With no `valid`, a slice of it is held out."""

    train: Iterable[T]
    valid: Iterable[T] | None
    scratch: Path

    def measure(self, groups: Grouper[T], lengths: Lengths = plain_lengths) -> Size:
        items = sum(1 for _ in self.train)
        stride = items // SURVEYED + 1
        some = (group for item in islice(self.train, 0, None, stride) for group in groups(item))
        tokens = sum(sum(lengths(each)) for group in some for each in group.examples)
        return Size(items, max(1, stride * tokens))

    def batches(
        self,
        groups: Grouper[T],
        is_held: Callable[[int, int], bool],
        budget: int,
        lengths: Lengths = plain_lengths,
    ) -> Batches:
        """`is_held` is asked of each group, by its item's place and its own."""
        held, counts = list[Arrays](), Counter(pairs=0, skipped=0, truncated=0, target_tokens=0)

        def kept() -> Iterator[Arrays]:
            numbered = ((n, group) for n, item in enumerate(self.train) for group in groups(item))
            for place, (number, (examples, skipped, truncated)) in enumerate(numbered):
                counts.update(skipped=skipped, truncated=len(examples) * truncated)
                if self.valid is None and is_held(number, place):
                    held.extend(examples)
                    continue
                tokens = sum(len(each["target"]) for each in examples)
                counts.update(pairs=len(examples), target_tokens=tokens)
                yield from examples

        def spool(examples: Iterable[Arrays]) -> SpooledBatches:
            return SpooledBatches(examples, lengths, budget, default_device(), self.scratch)

        if not (train := spool(kept())):
            raise GentoolError("every pair or text is empty or too long; check the records")
        given = (each for item in self.valid or () for g in groups(item) for each in g.examples)
        return Batches(train, spool(held or given), counts)


def some_groups(tokens: int, seed: int) -> Callable[[int, int], bool]:
    """An `is_held` that also suits a corpus of one long text. The first group is always kept."""
    chance, share = random.Random(seed), min(HELD_SHARE, MOST_HELD_TOKENS / tokens)
    return lambda _, place: place > 0 and chance.random() < share
