"""BLEU and chrF, as sacreBLEU computes them."""

from collections.abc import Sequence

from sacrebleu import BLEU, CHRF
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a
from sacrebleu.tokenizers.tokenizer_re import TokenizerRegexp

from gentool.metrics.metric import Metric, Pair


class _SacreMetric(Metric):
    """sacreBLEU's `corpus_score` holds the whole corpus, so its two halves are called apart."""

    def __init__(self, metric: BLEU | CHRF) -> None:
        self._metric = metric
        self._reference_counts: set[int] = set()

    @property
    def signature(self) -> str:
        counts = self._reference_counts
        self._metric.num_refs = min(counts) if len(counts) == 1 else -1  # -1 prints as "var"
        return str(self._metric.get_signature())

    def batch_statistics(self, pairs: Sequence[Pair]) -> list[list[float]]:
        self._reference_counts.update(len(references) for _, references in pairs)
        return super().batch_statistics(pairs)

    def statistics(self, output: str, references: Sequence[str]) -> list[float]:
        streams = [[reference] for reference in references]
        return list(self._metric._extract_corpus_statistics([output], streams)[0])

    def corpus_scores(self, statistics: list[float]) -> list[float]:
        return [self._metric._compute_score_from_stats([int(n) for n in statistics]).score]


class Bleu(_SacreMetric):
    keys = ("bleu",)

    def __init__(self, lowercase: bool, tokenize: str) -> None:
        super().__init__(BLEU(lowercase=lowercase, tokenize=tokenize))
        self._sentence = _SacreMetric(BLEU(effective_order=True))

    def _statistics(self, pairs: Sequence[Pair]) -> list[list[float]]:
        # Its tokenisers would each remember 65,536 texts, and few come twice.
        for tokenizer in (Tokenizer13a, TokenizerRegexp):
            tokenizer.__call__.cache_clear()
        return super()._statistics(pairs)

    def record_scores(self, statistics: list[float]) -> list[float]:
        return self._sentence.corpus_scores(statistics)


class Chrf(_SacreMetric):
    keys = ("chrf",)

    def __init__(self, lowercase: bool) -> None:
        super().__init__(CHRF(lowercase=lowercase))
