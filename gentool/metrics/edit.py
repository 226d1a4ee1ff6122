"""Exact match and edit distance, over the tokens between spaces or over characters."""

from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from gentool.metrics.metric import MeanMetric, Metric


class _TokenMetric(Metric):
    takes_blank_target = True

    def __init__(self, lowercase: bool, tokenize: str) -> None:
        self._lowercase = lowercase
        self._by_character = tokenize == "char"

    @property
    def signature(self) -> str:
        case = "lc" if self._lowercase else "mixed"
        return f"case:{case}|tok:{'char' if self._by_character else 'none'}|refs:best"

    def _tokens(self, text: str) -> Sequence[str]:
        words = (text.lower() if self._lowercase else text).split()
        return "".join(words) if self._by_character else words


class Exact(_TokenMetric, MeanMetric):
    keys = ("exact",)

    def scores(self, output: str, references: Sequence[str]) -> list[float]:
        return [self._tokens(output) in map(self._tokens, references)]


class Edit(_TokenMetric):
    """The share of tokens that need no edit: 1 − Σ distance / Σ longer length, as in im2latex."""

    keys = ("edit",)

    def statistics(self, output: str, references: Sequence[str]) -> list[float]:
        tokens = self._tokens(output)
        nearest = max(
            map(self._tokens, references),
            key=lambda reference: Levenshtein.normalized_similarity(tokens, reference),
        )
        return [Levenshtein.distance(tokens, nearest), max(len(tokens), len(nearest))]

    def statistics_without_reference(self) -> list[float]:
        return [1, 1]

    def corpus_scores(self, statistics: list[float]) -> list[float]:
        distance, length = statistics
        return [100 * (1 - distance / max(length, 1))]
