"""Many strings in two arrays, so that a saved index can map them and read only a few."""

from array import array
from collections.abc import Iterable
from typing import Self

import numpy as np


class Strings:
    """String `i` is the UTF-8 in `content[bounds[i]:bounds[i + 1]]`."""

    def __init__(self, content: np.ndarray, bounds: np.ndarray) -> None:
        self.content, self.bounds = content, bounds
        self._bytes, self._bounds = content.data, bounds.data  # views index faster than arrays

    @classmethod
    def of(cls, strings: Iterable[str]) -> Self:
        content, bounds = bytearray(), array("q", [0])
        for string in strings:
            content += string.encode(errors="surrogatepass")
            bounds.append(len(content))
        return cls(np.frombuffer(content, np.uint8), np.frombuffer(bounds, np.int64))

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __getitem__(self, place: int) -> str:
        start, end = self._bounds[place], self._bounds[place + 1]
        return str(self._bytes[start:end], "utf-8", "surrogatepass")


def gather_ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The ranges `start, ..., start + length - 1`, end to end."""
    ends = np.cumsum(lengths)
    return np.arange(lengths.sum()) + np.repeat(starts - ends + lengths, lengths)
