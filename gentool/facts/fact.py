"""What every fact reader gives and offers."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple, Protocol

from gentool.records.table import Table


class Fact(NamedTuple):
    """A claim made by `text[start:end]`. Facts about a flat table have no entity."""

    entity: str | None
    field: str
    value: str
    start: int
    end: int


class Reader(Protocol):
    @property
    def fields(self) -> Collection[str]:
        """The keys of the fields that it has learned to read."""

    @property
    def columns(self) -> Sequence[str]:
        """Every field of its training tables, whether or not their texts stated it."""

    def names(self, table: Table) -> Sequence[str]:
        """All that it may know of a table: its names, but not which field holds each."""

    def read(self, texts: Sequence[str], names: Sequence[Sequence[str]]) -> list[list[Fact]]:
        """The facts of each text, in order."""

    def agrees(self, fact: Fact, value: str) -> bool:
        """Whether a cell that holds `value` bears the fact out."""


def field_names(tables: Iterable[Table]) -> list[str]:
    """One spelling of each field."""
    return list({cell.key: cell.field for table in tables for cell in table}.values())
