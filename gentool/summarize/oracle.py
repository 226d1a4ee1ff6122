"""The sentences that together come closest to a reference summary, found greedily."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from gentool.metrics.rouge_words import rouge_words
from gentool.summarize.document import Document
from gentool.summarize.selection import Limit
from gentool.text.terms import count_words


class Oracle(NamedTuple):
    chosen: list[int]
    scores: list[float]  # of each sentence alone
    precisions: list[float]  # the share of each sentence's words that a reference holds


def oracle(document: Document, references: Sequence[str], limit: Limit) -> Oracle:
    """Add the sentence that most raises the mean of ROUGE-1 and ROUGE-2 F1, until none does.

    The first of equals wins. With several references, each ROUGE takes its best.
    """
    sentences = list(map(rouge_words, document.sentences))
    judges = [_Judge(sentences, rouge_words(reference)) for reference in references]

    def rouge(summary: list[int]) -> float:
        unigrams, bigrams = zip(*(judge(summary) for judge in judges), strict=True)
        return float(max(unigrams) + max(bigrams)) / 2

    scores = [rouge([index]) for index in range(len(document))]
    lengths = list(map(count_words, document.sentences))
    least = limit.threshold or 0
    candidates = [
        index for index, score in enumerate(scores) if score >= least and sentences[index]
    ]
    chosen, reached, room = list[int](), 0.0, limit.words or math.inf
    for _ in range(limit.most_sentences(len(document))):
        tried = {
            index: rouge(sorted([*chosen, index])) if chosen else scores[index]
            for index in candidates
            if lengths[index] <= room and index not in chosen
        }
        if max(tried.values(), default=0) <= reached:
            break
        best = max(tried, key=tried.__getitem__)
        chosen, reached, room = sorted([*chosen, best]), tried[best], room - lengths[best]
    precisions = [max(judge.precision(index) for judge in judges) for index in range(len(document))]
    return Oracle(chosen, scores, precisions)


class _Judge:
    """ROUGE against one reference. Of each sentence, only the n-grams that it shares matter."""

    def __init__(self, sentences: list[list[str]], reference: list[str]) -> None:
        self.sentences, self.length = sentences, len(reference)
        self.words: Counter[Hashable] = Counter(reference)
        self.pairs: Counter[Hashable] = Counter(pairwise(reference))
        self.shared_words = [list(filter(self.words.__contains__, s)) for s in sentences]
        self.shared_pairs = [list(filter(self.pairs.__contains__, pairwise(s))) for s in sentences]

    def __call__(self, summary: list[int]) -> tuple[float, float]:
        length = sum(len(self.sentences[index]) for index in summary)
        seams = [(self.sentences[a][-1], self.sentences[b][0]) for a, b in pairwise(summary)]
        words = _clipped(chain(*(self.shared_words[index] for index in summary)), self.words)
        pairs = _clipped(chain(seams, *(self.shared_pairs[index] for index in summary)), self.pairs)
        return _f1(words, length, self.length), _f1(pairs, length - 1, self.length - 1)

    def precision(self, index: int) -> float:
        return _clipped(self.shared_words[index], self.words) / max(len(self.sentences[index]), 1)


def _clipped(ngrams: Iterable[Hashable], allowed: Counter[Hashable]) -> int:
    left, matches = dict(allowed), 0
    for ngram in ngrams:
        if left.get(ngram):
            left[ngram] -= 1
            matches += 1
    return matches


def _f1(matches: int, said: int, wanted: int) -> float:
    """In rouge-score's order of operations, so that near ties fall as they do there."""
    if not matches:
        return 0.0
    precision, recall = matches / said, matches / wanted
    return 2 * precision * recall / (precision + recall)
