"""A sample of bounded size, from all through a corpus that streams past."""

from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")

MOST_CHARACTERS = 8_000_000


def sample(items: Iterable[T], characters: Callable[[T], int]) -> tuple[list[T], int]:
    """Every nth item, and that n: the least power of two at which they fit."""
    kept: list[T] = []
    size, stride = 0, 1
    for place, item in enumerate(items):
        if place % stride == 0:
            kept.append(item)
            size += characters(item)
            if size > MOST_CHARACTERS and len(kept) > 1:
                kept, stride = kept[::2], 2 * stride
                size = sum(map(characters, kept))
    return kept, stride
