"""What every metric offers."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

NGram = tuple[str, ...]


class Metric(ABC):
    """A score made of statistics that add up over records, so that a corpus can stream."""

    decimals = 2

    @property
    @abstractmethod
    def signature(self) -> str:
        """The settings that two scores must share to be comparable."""

    @abstractmethod
    def statistics(self, output: str, references: Sequence[str]) -> list[float]: ...

    @abstractmethod
    def corpus_score(self, statistics: list[float]) -> float: ...

    def record_score(self, statistics: list[float]) -> float:
        return self.corpus_score(statistics)


class WeightedMetric(Metric):
    """A metric that weighs n-grams by the whole corpus's references, so must see them first."""

    decimals = 4

    @abstractmethod
    def survey(self, corpus: Iterable[Sequence[str]]) -> None: ...


def count_ngrams(words: Sequence[str], order: int) -> Counter[NGram]:
    """The n-grams of every length up to `order`."""
    shifts = [words[start:] for start in range(order)]
    return Counter(chain.from_iterable(zip(*shifts[: n + 1], strict=False) for n in range(order)))
