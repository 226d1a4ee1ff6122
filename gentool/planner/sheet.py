"""A table laid out by entity: who belongs to whom, and how each value stands among its peers."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from gentool.facts.check import index_cells
from gentool.facts.fact import field_names
from gentool.records import Cell, RecordError, Table, field_key
from gentool.text.numbers import numbers_in
from gentool.text.tokens import words_of

MAX_CATEGORIES = 12
"""A field with more texts than this holds names, which say nothing about what to write."""
_YES = ("no", "yes")
_GAPS = {0.04: "slightly", 0.15: "clearly", math.inf: "far"}


class Traits(NamedTuple):
    """All that the networks know of a value. They never see the value itself."""

    size: str
    level: str = ""
    rank: str = ""
    rank_in_group: str = ""
    """Among those with the same head."""
    tops: str = ""
    tops_group: str = ""
    tops_its_like: str = ""
    """Those of its group that have the same fields, as a team's reserves all lack a position."""
    gap: str = ""
    """To the only other entity with this field, if there is just one."""


ABSENT = Traits("absent")


@dataclass(frozen=True)
class Schema:
    fields: list[str]
    categories: list[str]
    """The keys of the fields that hold one of a few texts."""

    @classmethod
    def learn(cls, tables: Sequence[Table]) -> "Schema":
        texts = defaultdict(set)
        for table in tables:
            for cell in table:
                if amount(cell.value) is None:
                    texts[cell.key].add(cell.value)
        few = sorted(key for key, values in texts.items() if len(values) <= MAX_CATEGORIES)
        return cls(field_names(tables), few)

    @property
    def keys(self) -> list[str]:
        return [field_key(field) for field in self.fields]


class Sheet:
    def __init__(self, table: Table, schema: Schema) -> None:
        self.rows: dict[str, dict[str, Cell]] = {}
        self.columns: dict[str, dict[str, Cell]] = {}
        require_entities(table)
        for (entity, key), cell in index_cells(table).items():
            self.rows.setdefault(str(entity), {})[key] = cell
            self.columns.setdefault(key, {})[str(entity)] = cell
        self.heads: dict[str, str] = {}
        """The entity that each belongs to, as a player does to a team."""
        self.labels: dict[str, dict[str, str]] = {entity: {} for entity in self.rows}
        """An entity's texts, less the one that only links it to its head."""
        self.traits: dict[str, dict[str, Traits]] = {entity: {} for entity in self.rows}
        amounts = {key: self._sort_out(key, key in schema.categories) for key in self.columns}
        likeness: dict[str, Hashable] = {
            entity: (self.heads.get(entity), frozenset(row)) for entity, row in self.rows.items()
        }
        for key, column in amounts.items():
            self._rank(key, column, likeness)

    def counterpart(self, entity: str, key: str) -> str | None:
        """The other entity that has this field, if there is just one."""
        column = self.columns.get(key, {})
        if len(column) != 2 or entity not in column:
            return None
        return next(other for other in column if other != entity)

    def _sort_out(self, key: str, is_category: bool) -> dict[str, float]:
        """The column's numbers. Its texts become labels, and links to heads."""
        amounts, holders = {}, defaultdict(list)
        for entity, cell in self.columns[key].items():
            if (number := amount(cell.value)) is None:
                holders[cell.value].append(entity)
                self.traits[entity][key] = Traits("text", cell.value if is_category else "")
            else:
                amounts[entity] = number
        for value, group in holders.items():
            head = self._head_of(dict.fromkeys([value, *group] if value in self.rows else group))
            for entity in group:
                if head is None or head == entity:
                    self.labels[entity][key] = value
                else:
                    self.heads.setdefault(entity, head)
        return amounts

    def _head_of(self, group: Iterable[str]) -> str | None:
        """Of entities that share a text or bear it as a name, the only one of another kind."""
        holders = defaultdict(list)
        for entity in group:
            for key in self.rows[entity]:
                holders[key].append(entity)
        alone = [entities[0] for entities in holders.values() if len(entities) == 1]
        heads = [e for e in dict.fromkeys(alone) if 2 * alone.count(e) > len(self.rows[e])]
        # A head with a lone member is as odd as that member; it is the one that is named.
        return heads[0] if heads else None

    def _rank(self, key: str, amounts: dict[str, float], likeness: dict[str, Hashable]) -> None:
        groups, best_of_like = defaultdict(list), {}
        for entity, number in sorted(amounts.items(), key=lambda item: item[1]):
            groups[self.heads.get(entity)].append(number)
            best_of_like[likeness[entity]] = number
        everyone = sorted(amounts.values())
        for entity, number in amounts.items():
            group = groups[self.heads.get(entity)]
            self.traits[entity][key] = Traits(
                *_magnitude(number),
                _standing(number, everyone),
                _standing(number, group),
                _YES[number == everyone[-1]],
                _YES[number == group[-1]],
                _YES[number == best_of_like[likeness[entity]]],
                compare(number, sum(everyone) - number) if len(everyone) == 2 else "",
            )


def require_entities(table: Table) -> None:
    if table and table[0].entity is None:
        raise RecordError(
            "the table is flat, and a planner reads [entity, field, value] cells; "
            "give it such cells, or use `gentool train hsmm` and `gentool generate`"
        )


@lru_cache(maxsize=16_384)
def amount(value: str) -> float | None:
    """The number that a value is, with or without a unit: 12.5 for "$12.50", none for "76ers"."""
    numbers = numbers_in(value)
    if len(numbers) != 1 or len(words_of(value)) > 3 or _is_code(value):
        return None
    try:
        number = float(numbers[0])
    except ValueError:  # a version, such as 1.2.3
        return None
    return number if math.isfinite(number) else None


def compare(number: float, other: float) -> str:
    if math.isclose(number, other):
        return "equal"
    gap = abs(number - other) / max(abs(number), abs(other))
    degree = next(word for limit, word in _GAPS.items() if gap < limit)
    return f"{degree} {'more' if number > other else 'less'}"


def _is_code(value: str) -> bool:
    return value[0].isalpha() or (value.isalnum() and sum(map(str.isalpha, value)) > 2)


@lru_cache(maxsize=16_384)
def _magnitude(number: float) -> tuple[str, str]:
    """Coarsely, and in steps of about a fifth."""
    if number < 0:
        return "negative", f"-{_magnitude(-number)[1]}"
    size = f"{number:g}" if number in (0, 1) else "under 10" if number < 10 else "10 or more"
    return size, str(round(4 * math.log2(1 + number)))


def _standing(number: float, ascending: list[float]) -> str:
    above = len(ascending) - bisect_right(ascending, number)
    if above:
        return ("second", "third", "fourth", "lower")[min(above, 4) - 1]
    return "first" if bisect_left(ascending, number) == len(ascending) - 1 else "joint first"
