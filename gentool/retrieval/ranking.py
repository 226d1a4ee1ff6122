"""The best passages for a batch of questions."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from gentool.records import in_parts
from gentool.retrieval.closeness import Ragged, closeness, ragged
from gentool.retrieval.index import Index, analyse
from gentool.retrieval.weights import idf, vector_weights

RERANKED = 10
_SCORES_AT_ONCE = 2**18  # questions times passages: small enough to stay in the CPU's cache

Hit = tuple[int, float]  # a passage's number, and its score


class Ranker:
    def __init__(self, index: Index, top: int, rerank: bool) -> None:
        self.index, self.top = index, top
        self.rerank = rerank and index.method == "bm25"
        self._number = lru_cache(maxsize=2**17)(self._look_up)

    def __call__(self, questions: Sequence[str]) -> list[list[Hit]]:
        """For each question, best first, the passages that share a keyword with it."""
        size = min(max(_SCORES_AT_ONCE // len(self.index), 1), 128)
        batches = in_parts(questions, size)
        return [hits for batch in batches for hits in self._rank(batch)]

    def _rank(self, questions: Sequence[str]) -> list[list[Hit]]:
        wordings = [self._terms(question, stop_words=False) for question in questions]
        counts = [
            # "Who are The Who?" has only its stop words to go by.
            Counter(self._terms(question, stop_words=True) or wording)
            for question, wording in zip(questions, wordings, strict=True)
        ]
        for count in counts:
            del count[-1]
        keywords = ragged([list(count) for count in counts])
        if not len(keywords.terms):
            return [[] for _ in questions]
        bounds = self.index.postings.bounds
        idfs = idf(bounds[keywords.terms + 1] - bounds[keywords.terms], len(self.index))
        scores = self._scores(keywords, self._weights(counts, keywords, idfs), len(questions))
        passages, scores = _best(scores, max(self.top, RERANKED))
        if self.rerank:
            head = np.s_[:, :RERANKED]
            bonus = closeness(self.index.tokens, passages[head], ragged(wordings), keywords, idfs)
            scores[head] += bonus * (scores[head] > 0)
            order = np.argsort(-scores, kind="stable")
            passages, scores = (np.take_along_axis(each, order, 1) for each in (passages, scores))
        rows = (each[:, : self.top].tolist() for each in (passages, scores))
        return [
            [hit for hit in zip(*row, strict=True) if hit[1] > 0] for row in zip(*rows, strict=True)
        ]

    def _weights(
        self, counts: list[Counter[int]], keywords: Ragged, idfs: np.ndarray
    ) -> np.ndarray | None:
        """The questions' unit vectors. BM25 has none: it counts each keyword once."""
        if self.index.method == "bm25":
            return None
        repeats = np.array([number for count in counts for number in count.values()], float)
        weights = vector_weights(repeats, idfs, self.index.method)
        return weights / np.sqrt(np.bincount(keywords.questions, weights**2))[keywords.questions]

    def _scores(self, keywords: Ragged, factors: np.ndarray | None, count: int) -> np.ndarray:
        """[questions, passages]."""
        weights, passages, bounds = self.index.postings
        scores = np.zeros((count, len(self.index)), np.float32)
        starts, ends = bounds[keywords.terms].tolist(), bounds[keywords.terms + 1].tolist()
        for place, question in enumerate(keywords.questions.tolist()):
            part = slice(starts[place], ends[place])
            added = weights[part] if factors is None else weights[part] * float(factors[place])
            np.add.at(scores[question], passages[part], added)
        return scores

    def _terms(self, question: str, stop_words: bool) -> list[int]:
        terms = analyse(question, self.index.method, self.index.language, stop_words)
        return list(map(self._number, terms))

    def _look_up(self, term: str) -> int:
        vocabulary = self.index.vocabulary
        place = bisect_left(vocabulary, term)
        return place if place < len(vocabulary) and vocabulary[place] == term else -1


def _best(scores: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Each row's highest places and their scores. Of equal scores, the earlier comes first."""
    # A float that is not negative sorts as its bits do, so one integer holds score and place.
    keys = np.arange(scores.shape[1]) - (scores.view(np.int32).astype(np.int64) << 32)
    keys.partition(min(count, scores.shape[1]) - 1)
    places = np.sort(keys[:, :count]) & 0xFFFFFFFF
    return places, np.take_along_axis(scores, places, 1).astype(float)
