"""What a table lets a text say, and the forms in which a value can be copied."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from gentool.records import Cell, Table
from gentool.text.dates import reorder_date
from gentool.text.english import FUNCTION_WORDS
from gentool.text.tokens import words_of

ENTITY = "entity"  # the field of an entity that is not the value of any cell
WHOLE = "whole"
SHAPE_BITS = 7
HAS_THE, HAS_DIGITS = 1, 2


class Slot(NamedTuple):
    key: str
    field: str
    value: str
    parent: str = ""  # in a table of cells, the key of the slot that names this cell's entity
    cell: Cell | None = None


def slots_of(table: Table) -> list[Slot]:
    """A slot for each cell, and one for each entity that no cell has as its value."""
    named_by = {cell.value: cell.key for cell in reversed(table) if cell.value != cell.entity}
    entities = dict.fromkeys(cell.entity for cell in table if cell.entity is not None)
    return [
        *(Slot(ENTITY, ENTITY, entity) for entity in entities if entity not in named_by),
        *(
            Slot(cell.key, cell.field, cell.value, _parent(cell, named_by), cell)
            for cell in dict.fromkeys(table)
        ),
    ]


def flat_slot(field: str, value: str) -> Slot:
    cell = Cell(None, field, (value,))
    return Slot(cell.key, field, value, "", cell)


def _parent(cell: Cell, named_by: dict[str, str]) -> str:
    return "" if cell.entity is None else named_by.get(cell.entity, ENTITY)


def echoes(slots: Sequence[Slot], index: int) -> bool:
    """Whether an earlier slot has much the same value, as a full name repeats a name."""
    words = _long_words(slots[index].value)
    others = (_long_words(slot.value) for slot in slots[:index])
    return any(2 * len(words & other) >= max(1, len(other)) for other in others if other)


def _long_words(value: str) -> set[str]:
    return {word for word in words_of(value) if word.isalpha() and word not in FUNCTION_WORDS}


def is_bare_number(value: str) -> bool:
    return re.fullmatch(r"[-+−]?[\d.,]*\d", value) is not None


def forms(slot: Slot) -> dict[str, str]:
    """The ways to copy the slot's value, by name. A list is only ever said whole."""
    return {WHOLE: slot.value} if _is_list(slot) else _forms(slot.value)


@lru_cache(maxsize=16_384)
def _forms(value: str) -> dict[str, str]:
    found = {WHOLE: value, **reorder_date(value)}
    if len(found) == 1:
        parts = {"unbracketed": re.sub(r" \(.*\)$", "", value), "head": re.split(" ?, ", value)[0]}
        parts["listed"] = re.sub(r" ?, (?!.*(,| and ))", " and ", value)
        found |= {name: part for name, part in parts.items() if part and part != value}
    return found


def shape(slot: Slot) -> int:
    """What a value looks like, as bits: all that the model sees of a value that is new to it."""
    return _shape(slot.value, _is_list(slot))


@lru_cache(maxsize=16_384)
def _shape(value: str, is_list: bool) -> int:
    bits = (
        value[:4].lower() == "the ",
        any(character.isdigit() for character in value),
        is_list,
        value[0].islower(),
        " " in value,
        not is_list and not _forms(value).keys().isdisjoint({"unbracketed", "head"}),
        not is_list and "day first" in _forms(value),
    )
    return sum(bit << place for place, bit in enumerate(bits))


def _is_list(slot: Slot) -> bool:
    return slot.cell is not None and len(slot.cell.items) > 1
