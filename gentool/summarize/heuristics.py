"""Sentence scores that need no model. The best sentence of a text scores 1."""

import math
from collections import Counter
from itertools import chain
from typing import Literal

from gentool.summarize.document import Document
from gentool.text.terms import count_words

Weights = Literal["count", "tfidf", "bm25"]

BM25_K1, BM25_B = 1.5, 0.75
# These were chosen on the CNN/DailyMail validation stories.
LATE_PRIOR = 0.4  # what the end of a long text is worth beside its start
HALF_WAY = 3  # the position that has lost half of the start's advantage
SHORTEST, OVERHEAD = 80, 10  # brevity pays only so far; in bytes, which suit Chinese too

_FULL_STOPS, _CLOSERS = ".!?…。！？।؟", " \"'”’“»«)」"


def lead(document: Document) -> list[float]:
    return [1 / (1 + position) for position in document.positions]


def central(document: Document) -> list[float]:
    """Centrality, with a preference for the start of each text."""
    return relative(
        [
            score * (LATE_PRIOR + (1 - LATE_PRIOR) / (1 + position / HALF_WAY))
            for score, position in zip(centrality(document), document.positions, strict=True)
        ]
    )


def centrality(document: Document) -> list[float]:
    """How densely each sentence holds the terms that the others hold too."""
    importance = document.importance.__getitem__
    scores = []
    for sentence, held in zip(document.sentences, document.distinct_terms, strict=True):
        cost = max(len(sentence.encode(errors="replace")) + OVERHEAD, SHORTEST)
        if sentence.rstrip(_CLOSERS)[-1] not in _FULL_STOPS:  # a heading, an address, a formula
            cost *= 2
        scores.append(sum(map(importance, held)) / cost)
    return relative(scores)


def luhn(document: Document, weights: Weights = "count") -> list[float]:
    """The sum of each sentence's bag of words, divided by the sentence's length.

    A word weighs its count in the whole text; under tf-idf and BM25, sentences are the documents.
    """
    size, spread = len(document), document.spread
    weight: dict[str, float] = dict(Counter(chain.from_iterable(document.terms)))
    if weights == "tfidf":
        weight = {term: n * math.log(1 + size / spread[term]) for term, n in weight.items()}
    elif weights == "bm25":
        weight = {
            term: n * math.log((size + 1) / (spread[term] + 0.5)) for term, n in weight.items()
        }

    lengths = list(map(count_words, document.sentences))
    mean_length = sum(lengths) / max(size, 1)
    scores = []
    for terms, length in zip(document.terms, lengths, strict=True):
        if weights == "bm25":
            half = BM25_K1 * (1 - BM25_B + BM25_B * length / mean_length)
            total = sum(weight[term] * n / (n + half) for term, n in Counter(terms).items())
        else:
            total = sum(map(weight.__getitem__, terms))
        scores.append(total / length)
    return relative(scores)


def relative(scores: list[float]) -> list[float]:
    """Each score as a share of the best."""
    best = max(scores, default=0)
    return [score / best if best else 1.0 for score in scores]
