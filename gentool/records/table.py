"""The table type: a record's `table` as a tuple of cells."""

import math
import re
import unicodedata
from functools import lru_cache
from typing import Any, NamedTuple

from gentool.records.errors import RecordError

MAX_CELLS = 10_000
_SEPARATORS = re.compile(r"[\s_-]+")


class Cell(NamedTuple):
    """One fact. The cells of a flat table have no entity."""

    entity: str | None
    field: str
    items: tuple[str, ...]

    @property
    def key(self) -> str:
        return field_key(self.field)

    @property
    def value(self) -> str:
        """The value as a text would say it: a list becomes "red, green and blue"."""
        *most, last = self.items
        return f"{', '.join(most)} and {last}" if most else last


Table = tuple[Cell, ...]


@lru_cache(maxsize=4096)
def field_key(field: str) -> str:
    """What two spellings of a field's name have in common."""
    return _SEPARATORS.sub("", unicodedata.normalize("NFKC", field)).casefold()


def parse_table(table: Any) -> Table:
    """The cells of an object of fields or a list of [entity, field, value], less the empty ones."""
    if not isinstance(table, dict | list):
        raise RecordError(
            "'table' is not a table; give an object of fields or a list of [entity, field, value]"
        )
    if len(table) > MAX_CELLS:
        raise RecordError(f"the table has over {MAX_CELLS:,} cells; split it")
    if isinstance(table, list):
        return tuple(cell for cell in map(_parse_triple, table) if cell.items)

    cells: dict[str, Cell] = {}
    for field, value in table.items():
        if items := _parse_items(field, value):
            cell = Cell(None, field, items)
            first = cells.setdefault(cell.key, cell)
            if first.items != items:
                raise RecordError(f"{first.field!r} and {field!r} are the same field; keep one")
    return tuple(cells.values())


def _parse_triple(triple: Any) -> Cell:
    match triple:
        case [str() | int() as entity, str() as field, value]:
            return Cell(_spell(field, entity), field, _parse_items(field, value))
    raise RecordError(f"the cell {triple!r:.60} is malformed; write it as [entity, field, value]")


def _parse_items(field: str, value: Any) -> tuple[str, ...]:
    items = value if isinstance(value, list) else [value]
    return tuple(spelling for item in items if (spelling := _spell(field, item)))


def _spell(field: str, value: Any) -> str:
    if isinstance(value, str):
        return " ".join(value.split())
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return str(value)
    raise RecordError(
        f"the value of {field!r} is nested; give a string, number, boolean or a list of them"
    )
