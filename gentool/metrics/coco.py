"""CIDEr-D and ROUGE-L as the COCO caption benchmark defines them, and the E2E challenge used."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from rapidfuzz.distance import LCSseq

from gentool.metrics.metric import MeanMetric, NGram, WeightedMetric, count_ngrams

_ORDER = 4
_SIGMA = 6.0
_BETA = 1.2

# COCO runs Stanford's Penn Treebank tokeniser, which is Java, and drops most punctuation.
_CLITIC = re.compile(r"(?<=\w)(n't|'(?:s|re|ll|ve|d|m))\b|(?<=\bcan)(not)\b")
_WORD = re.compile(
    r"""
      n't | '(?:s|re|ll|ve|d|m)\b
    | \d*(?:[.,:]\d+)+(?:-\w+)*             # 1,200.50
    | \w+(?:[-/]\w+|(?<=[^\W\d])\.[^\W\d]\w*)*     # family-friendly, and/or, example.com
    | [^\s.?!,:;'"`“”‘–—…-]
    """,
    re.VERBOSE,
)


@lru_cache(maxsize=16_384)
def coco_words(text: str) -> list[str]:
    return _WORD.findall(_CLITIC.sub(r" \g<0>", text.lower().replace("’", "'")))


class CocoRouge(MeanMetric):
    """The F-score of the best precision and the best recall, each over all references."""

    keys = ("coco_rouge",)
    signature = f"case:lc|tok:coco|beta:{_BETA}"

    def scores(self, output: str, references: Sequence[str]) -> list[float]:
        words = coco_words(output)
        precision = recall = 0.0
        for reference in map(coco_words, references):
            if common := LCSseq.similarity(words, reference):
                precision = max(precision, common / len(words))
                recall = max(recall, common / len(reference))
        if not precision:
            return [0.0]
        return [(1 + _BETA**2) * precision * recall / (recall + _BETA**2 * precision)]


class Cider(WeightedMetric):
    """The mean cosine of tf-idf n-gram vectors, with counts clipped and a penalty on length."""

    keys = ("cider",)

    def __init__(self) -> None:
        self._records = 0
        self._idf: dict[NGram, float] = {}

    @property
    def signature(self) -> str:
        return f"case:lc|tok:coco|order:{_ORDER}|sigma:{_SIGMA:g}|idf:{self._records}"

    def survey(self, corpus: Iterable[Sequence[str]]) -> None:
        frequency: Counter[NGram] = Counter()
        for references in corpus:
            self._records += 1
            counts = (count_ngrams(coco_words(text), _ORDER) for text in references)
            frequency.update(set().union(*counts))
        self._idf = {ngram: math.log(self._records / n) for ngram, n in frequency.items()}

    def statistics(self, output: str, references: Sequence[str]) -> list[float]:
        weights, norms, length = self._vector(output)
        total = 0.0
        for other, other_norms, other_length in map(self._vector, references):
            cosines = sum(
                min(weight, other[ngram])
                * other[ngram]
                / (norms[len(ngram) - 1] * other_norms[len(ngram) - 1])
                for ngram, weight in weights.items()
                if weight and ngram in other
            )
            total += cosines * math.exp(-((length - other_length) ** 2) / (2 * _SIGMA**2))
        return [total / _ORDER / len(references), 1]

    def corpus_scores(self, statistics: list[float]) -> list[float]:
        total, records = statistics
        return [10 * total / records]

    def _vector(self, text: str) -> tuple[dict[NGram, float], list[float], int]:
        """The n-grams' weights, their norm at each order, and the text's length."""
        words = coco_words(text)
        unseen = math.log(max(self._records, 1))
        weights, squares = {}, [0.0] * _ORDER
        for ngram, count in count_ngrams(words, _ORDER).items():
            weights[ngram] = weight = count * self._idf.get(ngram, unseen)
            squares[len(ngram) - 1] += weight * weight
        return weights, [math.sqrt(square) for square in squares], len(words)
