"""Naive Bayes over a sentence's bag of words and its cues. It needs no torch."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import numpy as np

from gentool.storage import ModelFolder, save_model
from gentool.summarize.document import Document
from gentool.summarize.heuristics import relative
from gentool.summarize.oracle import Oracle
from gentool.summarize.windows import LEVELS, ROW_CUES, sentence_cues

SMOOTHING = 100  # imagined occurrences of each term, shared by the classes as all terms are
WORDS_COUNTED = 6  # the bag is scaled to this many words, since they are far from independent
_TERMS = "terms.json"


class Bayes:
    """Each weight is a log ratio of likelihoods: in a summary, against out of it."""

    def __init__(self, prior: float, cues: np.ndarray, terms: dict[str, float]) -> None:
        self.prior, self.cues, self.terms = prior, cues, terms  # cues: [ROW_CUES, LEVELS]

    @classmethod
    def learn(cls, labelled: Iterable[tuple[Document, Oracle]]) -> Self:
        cues = np.zeros((2, ROW_CUES, LEVELS))
        left, taken = bags = Counter[str](), Counter[str]()
        for document, labels in labelled:
            classes = np.isin(np.arange(len(document)), labels.chosen).astype(int)
            np.add.at(cues, (classes[:, None], np.arange(ROW_CUES), sentence_cues(document)), 1)
            for label, terms in zip(classes, document.terms, strict=True):
                bags[label].update(terms)

        sentences = cues[:, 0].sum(1) + 1  # [class]
        term_totals = np.array([left.total(), taken.total()]) + 1
        vocabulary = sorted(term for term, count in (left + taken).items() if count > 1)
        counts = np.array([[bag[term] for term in vocabulary] for bag in bags])
        return cls(
            float(np.log(sentences[1] / sentences[0])),
            _log_ratios(cues.reshape(2, -1), sentences).reshape(ROW_CUES, LEVELS),
            dict(zip(vocabulary, _log_ratios(counts, term_totals).tolist(), strict=True)),
        )

    def __call__(self, document: Document) -> list[float]:
        """Naive Bayes is too sure of itself, and the root lets repetition count against it."""
        return relative(np.sqrt(self.probabilities(document)).tolist())

    def probabilities(self, document: Document) -> np.ndarray:
        """That each sentence belongs in the summary."""
        cues = self.cues[np.arange(ROW_CUES), sentence_cues(document)].sum(1)
        words = [
            sum(self.terms.get(term, 0.0) for term in terms) / max(len(terms), WORDS_COUNTED)
            for terms in document.terms
        ]
        odds = np.exp(self.prior + cues + WORDS_COUNTED * np.array(words))
        return odds / (1 + odds)

    def save(self, path: Path, record: dict[str, Any]) -> None:
        config = {"kind": "extractor", "arch": "bayes", "prior": self.prior, "training": record}
        arrays = {"cues": self.cues, "terms": np.array(list(self.terms.values()))}
        save_model(path, config, arrays, {_TERMS: list(self.terms)})

    @classmethod
    def load(cls, folder: ModelFolder) -> Self:
        arrays = folder.arrays()
        terms = dict(zip(folder.document(_TERMS), arrays["terms"].tolist(), strict=True))
        return cls(folder.config["prior"], arrays["cues"], terms)


def _log_ratios(counts: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """`counts` is [class, features], and `totals` [class]. A feature never met weighs 0."""
    shares = counts / totals[:, None] + SMOOTHING / totals.sum()
    return np.log(shares[1] / shares[0])
