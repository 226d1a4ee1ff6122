"""A record's table, and finding the cells that its other keys speak of."""

from collections import defaultdict
from collections.abc import Iterable

from gentool.records import Record, field_key, parse_table
from gentool.view.cards import Card

CellName = str | list[str | int]
"""A field, [entity, field] or [entity, field, value], as `omitted` names them."""


class Cells:
    def __init__(self, record: Record) -> None:
        self._cells = parse_table(record.get("table", {}))
        self._by_field: dict[str, list[int]] = defaultdict(list)
        for place, cell in enumerate(self._cells):
            self._by_field[cell.key].append(place)

    def find(self, field: str, entity: str | None = None) -> list[int]:
        places = self._by_field.get(field_key(field), [])
        return [place for place in places if entity in (None, self._cells[place].entity)]

    def spelling(self, field: str) -> str:
        """The table's own name for a field, of which a model may know only the key."""
        return next((self._cells[place].field for place in self.find(field)), field)

    def said_by(self, phrase: str, field: str) -> list[int]:
        """The cells behind a phrase. Where several share its field, the value tells them apart."""
        phrase, places = phrase.strip().casefold(), self.find(field)
        if not places:
            entities = ((cell.entity or "").casefold() for cell in self._cells)
            return [place for place, entity in enumerate(entities) if entity == phrase]
        return [p for p in places if self._cells[p].value.casefold() == phrase] or places

    def named(self, names: Iterable[CellName]) -> list[int]:
        places = []
        for name in names:
            match name:
                case [entity, str(field), *value]:
                    found = self.find(field, str(entity))
                    places += [p for p in found if value in ([], [self._cells[p].value])]
                case str(field):
                    places += self.find(field)
        return places

    def other_than(self, places: Iterable[int]) -> list[int]:
        return sorted(set(range(len(self._cells))).difference(places))

    def to_json(self, **states: list[int]) -> Card:
        """`states` lists the places of the cells that are, say, `omitted`."""
        cells = [(cell.entity, cell.field, cell.value) for cell in self._cells]
        return {"cells": cells, "states": {name: at for name, at in states.items() if at}}
