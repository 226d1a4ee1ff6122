"""What every metric offers."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

from gentool.records import available_cores, in_parts
from gentool.records.workers import map_forked

_LEAST_IN_PART, _MOST_IN_PART = 100, 500  # pairs

NGram = tuple[str, ...]
Pair = tuple[str, Sequence[str]]
"""An output and its references."""


class Metric(ABC):
    """A score made of statistics that add up over records, so that a corpus can stream."""

    keys: tuple[str, ...]
    """The names of its scores."""
    decimals = 2
    takes_blank_target = False
    """Whether saying nothing can be the right answer."""

    @property
    @abstractmethod
    def signature(self) -> str:
        """The settings that two scores must share to be comparable."""

    @abstractmethod
    def statistics(self, output: str, references: Sequence[str]) -> list[float]: ...

    def batch_statistics(self, pairs: Sequence[Pair]) -> list[list[float]]:
        """Parts of the batch go to the other cores."""
        cores = available_cores() if len(pairs) > _LEAST_IN_PART else 1
        size = min(_MOST_IN_PART, max(_LEAST_IN_PART, len(pairs) // (4 * cores)))
        parts = in_parts(pairs, size)
        return list(chain.from_iterable(map_forked(self._statistics, parts, cores)))

    def _statistics(self, pairs: Sequence[Pair]) -> list[list[float]]:
        return [self.statistics(*pair) for pair in pairs]

    def statistics_without_reference(self) -> list[float]:
        """For a failed record whose target is unknown, which must earn nothing."""
        return self.statistics("", [""])

    @abstractmethod
    def corpus_scores(self, statistics: list[float]) -> list[float]:
        """A score for each key."""

    def record_scores(self, statistics: list[float]) -> list[float]:
        return self.corpus_scores(statistics)


class MeanMetric(Metric):
    """Percentages that are the mean of each record's. Override `scores` or `batch_scores`."""

    def scores(self, output: str, references: Sequence[str]) -> list[float]:
        """For each key, a score from 0 to 1."""
        return self.batch_scores([(output, references)])[0]

    def batch_scores(self, pairs: Sequence[Pair]) -> list[list[float]]:
        return [self.scores(*pair) for pair in pairs]

    def statistics(self, output: str, references: Sequence[str]) -> list[float]:
        return [*self.scores(output, references), 1]

    def _statistics(self, pairs: Sequence[Pair]) -> list[list[float]]:
        return [[*scores, 1] for scores in self.batch_scores(pairs)]

    def statistics_without_reference(self) -> list[float]:
        return [0.0] * len(self.keys) + [1]

    def corpus_scores(self, statistics: list[float]) -> list[float]:
        *totals, records = statistics
        return [100 * total / records for total in totals]


class WeightedMetric(Metric):
    """A metric that weighs n-grams by the whole corpus's references, so must see them first."""

    decimals = 4

    @abstractmethod
    def survey(self, corpus: Iterable[Sequence[str]]) -> None: ...


def count_ngrams(words: Sequence[str], order: int) -> Counter[NGram]:
    """The n-grams of every length up to `order`."""
    shifts = [words[start:] for start in range(order)]
    return Counter(chain.from_iterable(zip(*shifts[: n + 1], strict=False) for n in range(order)))
