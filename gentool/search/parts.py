"""Cutting a long text into parts that a model can read. Nothing is left out."""

import math
from collections.abc import Callable, Iterator
from itertools import pairwise

from gentool.text.sentences import Span, sentence_spans

Size = Callable[[str], int]

SUMMARY_SHARE = 0.6  # a model summarises if its targets are under this share of its sources


def by_sentence(text: str, size: Size, limit: int) -> tuple[list[str], list[str]]:
    """The sentences, any over `limit` in pieces, and the line breaks or space between each two."""
    spans = [span for span, _ in _fitting(text, size, limit)]
    breaks = (text.count("\n", end, start) for (_, end), (start, _) in pairwise(spans))
    return [text[start:end] for start, end in spans], ["\n" * count or " " for count in breaks]


def by_window(text: str, size: Size, limit: int) -> list[str]:
    """Runs of whole sentences, each within `limit`, and of like size so that none is a scrap."""
    sentences = list(_fitting(text, size, limit))
    left = sum(own for _, own in sentences)
    windows: list[Span] = []
    filled = even = 0.0
    for (start, end), own in sentences:
        if filled >= even or filled + own > limit:
            windows.append((start, end))
            filled, even = 0, left / max(1, math.ceil(left / limit))
        windows[-1] = (windows[-1][0], end)
        filled, left = filled + own, left - own
    return [text[start:end] for start, end in windows]


def _fitting(text: str, size: Size, limit: int) -> Iterator[tuple[Span, int]]:
    for span in sentence_spans(text):
        yield from _halves(text, span, size, limit)


def _halves(text: str, span: Span, size: Size, limit: int) -> Iterator[tuple[Span, int]]:
    """The span or, if it is too large, its halves: cut at a comma, else a space, else anywhere."""
    start, end = span
    own = size(text[start:end])
    if own <= limit or end - start < 2:
        yield span, own
        return
    middle, reach = (start + end) // 2, (end - start) // 4
    found = (text.find(mark, middle - reach // 2, middle + reach) for mark in (", ", " "))
    cut = next((place + 1 for place in found if place >= 0), middle)
    yield from _halves(text, (start, cut), size, limit)
    yield from _halves(text, (cut, end), size, limit)
