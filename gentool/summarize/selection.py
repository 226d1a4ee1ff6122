"""From scores to a summary: the best sentences that fit and do not repeat each other."""

import heapq
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from gentool.records import GentoolError
from gentool.summarize.document import Document
from gentool.text.terms import count_words

DEFAULT_SENTENCES = 3
REPEATED = 0.6  # a sentence is passed over once this share of it has been said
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

    A sentence that repeats another is never chosen. One that nearly does is chosen only to make
    up a number of sentences, when no other is left.
    """
    most, room = limit.most_sentences(len(document)), limit.words or math.inf
    summary, spare, worth_adding = _Summary(document), [], 0.0
    for index, score in _best_first(summary, scores, limit.threshold or 0):
        if score < worth_adding:
            break
        length = count_words(document.sentences[index]) if limit.words else 0
        if length > room:
            worth_adding = max(worth_adding, score * FILLER if summary.chosen else 0)
        elif summary.nearly_holds(index):
            spare.append(index)
        else:
            summary.add(index)
            room -= length
            if len(summary.chosen) == most:
                break
    if limit.words is None and limit.threshold is None:
        for index in spare:
            if len(summary.chosen) < most and not summary.holds(index):
                summary.add(index)
    return sorted(summary.chosen)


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


class _Summary:
    """What has been said so far."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.chosen: list[int] = []
        self.said: dict[str, int] = {}  # each term, and the last sentence chosen that holds it
        self.pairs: set[tuple[str, str]] = set()

    def add(self, index: int) -> None:
        self.chosen.append(index)
        self.said |= dict.fromkeys(self._terms(index), index)
        self.pairs |= self._pairs(index)

    def novelty(self, index: int) -> float:
        """1 if none of the sentence's terms has been said, down to SAID_WORTH if all have."""
        held, importance = self.document.distinct_terms[index], self.document.importance.__getitem__
        said = sum(map(importance, filter(self.said.__contains__, held)))
        return 1 - (1 - SAID_WORTH) * said / sum(map(importance, held)) if said else 1.0

    def holds(self, index: int) -> bool:
        return self._pairs(index) <= self.pairs

    def nearly_holds(self, index: int) -> bool:
        """Whether most of its terms are in one chosen sentence, or most of its pairs in any."""
        terms, pairs = set(self._terms(index)), self._pairs(index)
        holders = Counter(map(self.said.__getitem__, terms & self.said.keys()))
        in_one = max(holders.values(), default=0) / len(terms)
        return max(in_one, len(pairs & self.pairs) / len(pairs)) >= REPEATED

    def _terms(self, index: int) -> list[str]:
        return self.document.terms[index] or [self.document.sentences[index].lower()]

    def _pairs(self, index: int) -> set[tuple[str, str]]:
        return set(pairwise(["", *self._terms(index), ""]))


def _best_first(
    summary: _Summary, scores: Sequence[float], least: float
) -> Iterator[tuple[int, float]]:
    """Sentences by their score times their novelty, as the caller adds to the summary.

    Novelty only falls, so it is worked out anew only for the sentence at the top of the heap.
    """
    heap = [(-score, index) for index, score in enumerate(scores) if score >= least]
    heapq.heapify(heap)
    while heap:
        negated, index = heap[0]
        score = scores[index] * summary.novelty(index)
        if score < -negated:
            heapq.heapreplace(heap, (-score, index))
        else:
            heapq.heappop(heap)
            yield index, score
