"""A text with its accents composed, as models know them, and the way back to its offsets."""

from bisect import bisect_left
from functools import cached_property
from itertools import accumulate
from unicodedata import normalize


class Composed:
    def __init__(self, original: str) -> None:
        self.original, self.text = original, normalize("NFC", original)
        self._is_same = self.text == original

    def span(self, start: int, end: int) -> tuple[int, int]:
        """The place in the original of `text[start:end]`."""
        if self._is_same:
            return start, end
        own, original = self._edges
        return bisect_left(original, own[start]), bisect_left(original, own[end])

    @cached_property
    def _edges(self) -> tuple[list[int], list[int]]:
        """Where each character of either form begins, once both are fully decomposed."""
        own, original = (
            list(accumulate((len(normalize("NFD", each)) for each in text), initial=0))
            for text in (self.text, self.original)
        )
        return own, original
