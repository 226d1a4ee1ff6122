"""NIST (Doddington 2002), as mteval-v13a computes it."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from sacrebleu import BLEU

from gentool.metrics.metric import NGram, WeightedMetric, count_ngrams

_ORDER = 5
# An output two thirds as long as its references loses half its score.
_BETA = math.log(0.5) / math.log(2 / 3) ** 2


class Nist(WeightedMetric):
    keys = ("nist",)

    def __init__(self, tokenize: str) -> None:
        self._tokenizer = BLEU(tokenize=tokenize).tokenizer
        self._counts: Counter[NGram] = Counter()

    @property
    def signature(self) -> str:
        return f"case:lc|tok:{self._tokenizer.signature()}|order:{_ORDER}|reflen:mean"

    def survey(self, corpus: Iterable[Sequence[str]]) -> None:
        for references in corpus:
            for words in map(self._words, references):
                self._counts.update(count_ngrams(words, _ORDER))
                self._counts[()] += len(words)

    def statistics(self, output: str, references: Sequence[str]) -> list[float]:
        """The information matched and the n-grams tried at each order, then reference sizes."""
        texts = [self._words(reference) for reference in references]
        counts = [count_ngrams(words, _ORDER) for words in texts]
        information, tried = [0.0] * _ORDER, [0.0] * _ORDER
        for ngram, count in count_ngrams(self._words(output), _ORDER).items():
            tried[len(ngram) - 1] += count
            if matched := min(count, max(reference.get(ngram, 0) for reference in counts)):
                bits = math.log2(self._counts[ngram[:-1]] / self._counts[ngram])
                information[len(ngram) - 1] += matched * bits
        return [*information, *tried, sum(map(len, texts)), len(texts), 1]

    def corpus_scores(self, statistics: list[float]) -> list[float]:
        information, tried = statistics[:_ORDER], statistics[_ORDER : 2 * _ORDER]
        reference_words, references, records = statistics[2 * _ORDER :]
        if not tried[0] or not reference_words:
            return [0.0]
        ratio = tried[0] / (reference_words / references * records)
        penalty = math.exp(_BETA * math.log(min(ratio, 1)) ** 2)
        means = (bits / max(n, 1) for bits, n in zip(information, tried, strict=True))
        return [penalty * sum(means)]

    def _words(self, text: str) -> list[str]:
        return str(self._tokenizer(text.lower())).split()
