"""Relation generation, content selection and content ordering (Wiseman, Shieber, Rush 2017)."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import OSA

SCORES = ("rg_precision", "rg_count", "coverage", "cs_precision", "cs_recall", "cs_f1", "co")


@dataclass
class Totals:
    """Sums over texts. A text's several references share one vote."""

    texts: int = 0
    facts: int = 0
    supported: int = 0
    values: int = 0
    stated: int = 0
    compared: int = 0
    compared_facts: int = 0
    reference_facts: float = 0
    shared_facts: float = 0
    ordered: float = 0
    order: float = 0

    def add_text(self, facts: Mapping[Hashable, bool], stated: int, values: int) -> None:
        """Count a text's distinct facts, supported or not, and the table's values it states."""
        self.texts += 1
        self.facts += len(facts)
        self.supported += sum(facts.values())
        self.stated += stated
        self.values += values

    def add_references(
        self, facts: Sequence[Hashable], references: Sequence[Sequence[Hashable]]
    ) -> None:
        """Compare a text's distinct facts, in order, with those of each reference."""
        self.compared += 1
        self.compared_facts += len(facts)
        for reference in references:
            self.reference_facts += len(reference) / len(references)
            self.shared_facts += len(set(facts) & set(reference)) / len(references)
            if facts or reference:  # two texts with no facts have no order to agree on
                self.ordered += 1 / len(references)
                self.order += content_ordering(facts, reference) / len(references)

    def __iadd__(self, other: "Totals") -> "Totals":
        vars(self).update({key: mine + vars(other)[key] for key, mine in vars(self).items()})
        return self

    def scores(self) -> dict[str, float]:
        """A share of nothing is 0, so that saying nothing passes no threshold."""
        scores = {
            "rg_precision": 100 * _ratio(self.supported, self.facts),
            "rg_count": _ratio(self.supported, self.texts),
            "coverage": 100 * _ratio(self.stated, self.values),
        }
        if self.compared:
            both = self.compared_facts + self.reference_facts
            scores["cs_precision"] = 100 * _ratio(self.shared_facts, self.compared_facts)
            scores["cs_recall"] = 100 * _ratio(self.shared_facts, self.reference_facts)
            scores["cs_f1"] = 100 * _ratio(2 * self.shared_facts, both)
            scores["co"] = 100 * _ratio(self.order, self.ordered)
        return scores


def content_ordering(facts: Sequence[Hashable], reference: Sequence[Hashable]) -> float:
    """One less the restricted Damerau-Levenshtein distance, as a share of the longer sequence."""
    ids = {fact: index for index, fact in enumerate({*facts, *reference})}  # OSA compares hashes
    return OSA.normalized_similarity([ids[f] for f in facts], [ids[f] for f in reference])


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0
