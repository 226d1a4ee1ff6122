"""The table type: a record's `table` as a tuple of cells."""

import math
import re
import unicodedata
from functools import lru_cache
from typing import Any, NamedTuple

from gentool.records.errors import RecordError
from gentool.records.limits import MAX_CELLS

_WHOLE = re.compile(r"-?(0|[1-9][0-9]*)\.0")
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


def without_point_zero(spelling: str) -> str:
    """Data frames save 5 as 5.0 once its column has a gap. Other spellings, as 5.00, are meant."""
    return spelling[:-2] if spelling.endswith(".0") and _WHOLE.fullmatch(spelling) else spelling


def as_whole(value: Any) -> Any:
    """5.0 as 5, for a key that takes a whole number. Any other value stays as it is."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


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
        case [str() | int() | float() as entity, str() as field, value]:
            return Cell(spell(field, entity), field, _parse_items(field, value))
    raise RecordError(f"the cell {triple!r:.60} is malformed; write it as [entity, field, value]")


def _parse_items(field: str, value: Any) -> tuple[str, ...]:
    items = value if isinstance(value, list) else [value]
    if len(items) > MAX_CELLS:
        raise RecordError(f"{field!r} lists over {MAX_CELLS:,} items; split it")
    return tuple(spelling for item in items if (spelling := spell(field, item)))


def spell(field: str, value: Any) -> str:
    """One value or entity as text, or "" if it is absent."""
    if isinstance(value, str):
        return " ".join(unicodedata.normalize("NFC", value).split())
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return without_point_zero(str(value))
    raise RecordError(
        f"the value of {field!r} is nested; give a string, number, boolean or a list of them"
    )
