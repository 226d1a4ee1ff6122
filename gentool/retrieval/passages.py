"""Cutting documents into passages that a reader can take in at once."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from gentool.text.sentences import Span, sentence_spans

_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")


class Passage(NamedTuple):
    """`text` begins at character `start` of the document that `source` names."""

    text: str
    source: Any
    start: int


def split_document(text: str, source: Any, size: int) -> list[Passage]:
    """Passages of at most `size` characters. Only white space lies outside all of them."""
    spans = [(0, len(text))] if len(text) <= size else _spans(text, size)
    passages = (Passage(text[start:end], source, start) for start, end in spans)
    return [passage for passage in passages if passage.text.strip()]


def _spans(text: str, size: int) -> Iterator[Span]:
    """A short paragraph, such as a heading, joins the next. A long one is cut between sentences."""
    for start, end in _paragraph_groups(text, least=size // 4):
        if end - start <= size:
            yield start, end
            continue
        parts = [
            part
            for first, stop in sentence_spans(text[start:end])
            for part in _within(text, start + first, start + stop, size // 2)
        ]
        yield from _overlapping(parts, (end - start) / math.ceil(1.5 * (end - start) / size), size)


def _paragraph_groups(text: str, least: int) -> Iterator[Span]:
    cuts = [0]
    for gap in _BLANK_LINE.finditer(text):
        if min(gap.start() - cuts[-1], len(text) - gap.end()) >= least:
            cuts.append(gap.end())
    for start, end in pairwise([*cuts, len(text)]):
        if group := text[start:end].lstrip():
            yield end - len(group), end - len(group) + len(group.rstrip())


def _within(text: str, start: int, end: int, size: int) -> Iterator[Span]:
    """A sentence in parts of at most `size`, cut at white space where it has any."""
    while end - start > size:
        space = max(text.rfind(mark, start + 1, start + size) for mark in " \n")
        stop = space if space > 0 else start + size
        yield start, stop
        start = stop + (space > 0)
    yield start, end


def _overlapping(sentences: list[Span], aim: float, size: int) -> Iterator[Span]:
    """Runs of about `aim` characters. Each repeats a sentence, which the next may refer to."""
    start = sentences[0][0]
    for (last_start, last_end), (next_start, next_end) in pairwise(sentences):
        if last_end - start >= aim or next_end - start > size:
            yield start, last_end
            start = last_start if next_end - last_start <= size else next_start
    yield start, sentences[-1][1]
