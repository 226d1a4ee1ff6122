"""Grouping examples into batches, and holding some out."""

import random
from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from gentool.records import in_parts

Example = TypeVar("Example")


def by_length(
    examples: Sequence[Example], length: Callable[[Example], int], size: int, seed: int = 0
) -> list[list[Example]]:
    """Batches of `size` examples of like length, so that little of each is padding."""
    shuffled = random.Random(seed).sample(examples, len(examples))
    shuffled.sort(key=length)
    return in_parts(shuffled, size)


def hold_out(
    examples: Sequence[Example], source: Callable[[Example], Hashable], seed: int
) -> tuple[list[Example], list[Example]]:
    """Training and validation examples: a twentieth of the sources, at most 200, go whole."""
    sources = list(dict.fromkeys(map(source, examples)))
    held = set(random.Random(seed).sample(sources, min(len(sources) // 20, 200)))
    train = [example for example in examples if source(example) not in held]
    return train, [example for example in examples if source(example) in held]
