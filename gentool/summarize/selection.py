"""From scores to a summary: the best sentences that fit and do not repeat each other."""

import heapq
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from gentool.records import GentoolError
from gentool.summarize.document import Document
from gentool.text.terms import count_words, words

DEFAULT_SENTENCES = 3
REPEATED = 0.6  # a sentence is passed over once this share of its pairs of terms has been said
SAID_WORTH = 0.5  # what a term still counts for when the summary already holds it
FILLER = 0.5  # spare words go only to sentences this good beside the first that was too long


@dataclass(frozen=True)
class Limit:
    """How long a summary may be. All that are given hold; with none, three sentences."""

    sentences: int | None = None
    words: int | None = None
    ratio: float | None = None
    threshold: float | None = None

    def __post_init__(self) -> None:
        for name, count in (("sentences", self.sentences), ("words", self.words)):
            if count is not None and count < 1:
                raise GentoolError(f"--{name} is {count}; give 1 or more")
        if self.ratio is not None and not 0 < self.ratio <= 1:
            raise GentoolError(f"--ratio is {self.ratio}; give a share above 0 and up to 1")
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise GentoolError(f"--threshold is {self.threshold}; give a score from 0 to 1")

    def most_sentences(self, available: int) -> int:
        if self == _UNSET:
            return DEFAULT_SENTENCES
        share = max(1, int((self.ratio or 1) * available + 0.5))
        return min(share, self.sentences or available)


_UNSET = Limit()


def select(document: Document, scores: Sequence[float], limit: Limit) -> list[int]:
    """The chosen sentences, in the document's order.

    As the summary grows, a score falls with the share of the sentence's terms that it holds.
    Scores only fall, so one is worked out anew only when it comes to the top of the heap.
    """
    least = limit.threshold or 0
    heap = [(-score, index, 0) for index, score in enumerate(scores) if score >= least]
    heapq.heapify(heap)
    most, room = limit.most_sentences(len(document)), limit.words or math.inf
    said, chosen, worth_adding = _Said(document), list[int](), 0.0
    while heap and len(chosen) < most:
        negated, index, chosen_then = heapq.heappop(heap)
        if chosen_then < len(chosen):
            fresh = -scores[index] * said.novelty(index)
            if fresh > negated:
                heapq.heappush(heap, (fresh, index, len(chosen)))
                continue
        if -negated < worth_adding:
            break
        length = count_words(document.sentences[index]) if limit.words else 0
        if length > room:
            worth_adding = max(worth_adding, -negated * FILLER if chosen else 0)
        elif said.add_unless_repeated(index):
            chosen.append(index)
            room -= length
    return sorted(chosen)


def select_first(document: Document, scores: Sequence[float], limit: Limit) -> list[int]:
    """The best sentences up to the first that does not fit, repeats and all."""
    room, chosen = limit.words or math.inf, []
    ranked = sorted(range(len(document)), key=lambda index: -scores[index])
    for index in ranked[: limit.most_sentences(len(document))]:
        room -= count_words(document.sentences[index])
        if room < 0 or scores[index] < (limit.threshold or 0):
            break
        chosen.append(index)
    return sorted(chosen)


class _Said:
    """What the summary holds so far."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.worth = dict(document.importance)
        self.pairs: set[tuple[str, str]] = set()

    def novelty(self, index: int) -> float:
        held = self.document.distinct_terms[index]
        whole = sum(map(self.document.importance.__getitem__, held))
        return sum(map(self.worth.__getitem__, held)) / whole if held else 1.0

    def add_unless_repeated(self, index: int) -> bool:
        pairs = set(self._pairs(index))
        if len(pairs & self.pairs) >= REPEATED * len(pairs):
            return False
        self.pairs |= pairs
        for term in self.document.distinct_terms[index]:
            self.worth[term] = SAID_WORTH * self.document.importance[term]
        return True

    def _pairs(self, index: int) -> Iterator[tuple[str, str]]:
        terms = self.document.terms[index] or words(self.document.sentences[index])
        return pairwise(["", *terms, ""])
