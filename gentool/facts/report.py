"""What checking a text against its table finds."""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple, Protocol

from gentool.facts.fact import Fact
from gentool.records import Cell, Record, Table, field_key
from gentool.text.tokens import words_of


class Case(NamedTuple):
    table: Table
    text: str
    references: Sequence[str] = ()


class Verdict(NamedTuple):
    fact: Fact
    cell: Cell | None
    """The table's cell for this entity and field."""
    support: tuple[str, ...]
    """The items of that cell that the fact states."""
    true_of: str | None = None
    """Of a false fact, the entity that the sentence would describe truly: the name is wrong."""

    @property
    def claim(self) -> Hashable:
        """Equal for two mentions of one fact, even in different words."""
        entity, field, value, _, _ = self.fact
        return entity, field_key(field), self.support or words_of(value)

    def to_json(self) -> Record:
        field = self.cell.field if self.cell else self.fact.field or None
        result = self.fact._asdict() | {"field": field, "supported": bool(self.support)}
        if not self.support:
            result["expected"] = self.cell and self.cell.value
        return result | {"true_of": self.true_of} if self.true_of else result


class Span(NamedTuple):
    text: str
    start: int
    end: int


class Report(NamedTuple):
    verdicts: list[Verdict]
    """In the order of the text."""
    checked: list[Cell]
    unchecked: list[str]
    """The fields of the other cells."""
    unverified: list[Span]
    references: list[list[Verdict]]

    @property
    def values(self) -> int:
        return sum(len(cell.items) for cell in self.checked)

    @property
    def stated(self) -> int:
        return len({(verdict.cell, item) for verdict in self.verdicts for item in verdict.support})

    def to_json(self) -> Record:
        spoken_of = {verdict.cell for verdict in self.verdicts}
        return {
            "facts": [verdict.to_json() for verdict in self.verdicts],
            "omitted": [
                cell.field if cell.entity is None else [cell.entity, cell.field]
                for cell in self.checked
                if cell not in spoken_of
            ],
            "unverified": [span._asdict() for span in self.unverified],
            "unchecked": self.unchecked,
        }


class Checker(Protocol):
    def admit(self, table: Table) -> None:
        """Raise RecordError for a table that it cannot check."""

    def check(self, cases: Sequence[Case]) -> Iterator[Report]: ...


def claims(verdicts: list[Verdict]) -> dict[Hashable, bool]:
    """The facts in order, without repeats, and whether the table supports each."""
    return {verdict.claim: bool(verdict.support) for verdict in verdicts}
