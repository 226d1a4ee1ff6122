"""Cutting a text at its marked spans, since JavaScript counts characters differently."""

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from itertools import pairwise

from pydantic import NonNegativeInt

from gentool.records import RecordError
from gentool.view.cards import Shape

Run = tuple[str, list[int]]
"""A stretch of text, and the places in the list of spans of those that cover it."""

# Scripts without spaces are compared by character.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+|\S")


class Span(Shape):
    start: NonNegativeInt
    end: NonNegativeInt


def cut(text: str, spans: Sequence[Span]) -> list[Run]:
    """Runs that join to exactly `text`. Spans may overlap."""
    opening: dict[int, list[int]] = {0: [], len(text): []}
    for place, span in enumerate(spans):
        if not span.start <= span.end <= len(text):
            raise RecordError(f"the span {span.start}:{span.end} lies outside its text")
        opening.setdefault(span.start, []).append(place)
        opening.setdefault(span.end, [])
    runs: list[Run] = []
    covering: list[int] = []
    for start, end in pairwise(sorted(opening)):
        covering = [place for place in covering + opening[start] if spans[place].end > start]
        runs.append((text[start:end], covering))
    return runs


def differences(text: str, other: str) -> list[Run]:
    """`text`, with the words marked that `other` does not have in their place."""
    words = list(_WORD.finditer(text))
    matcher = SequenceMatcher(None, [word[0] for word in words], _WORD.findall(other))
    changed: Iterable[Span] = (
        Span(start=words[first].start(), end=words[last - 1].end())
        for change, first, last, _, _ in matcher.get_opcodes()
        if change in ("replace", "delete")
    )
    return cut(text, list(changed))
