"""A user's own spreadsheet: a table in each row."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from gentool.corpora.delimited import Sheet, open_sheet
from gentool.corpora.options import Columns
from gentool.records import Record, RecordError
from gentool.records.files import Source
from gentool.records.table import without_point_zero

_BOOLEANS = {"true": True, "false": False}


def read_spreadsheet(
    sources: Sequence[Source],
    *,
    encoding: str,
    columns: Columns | None = None,
    delimiter: str | None = None,
) -> Iterator[Record]:
    columns = columns or Columns()
    for source in sources:
        yield from _records(open_sheet(source, encoding, delimiter, columns.named), columns)


def _records(sheet: Sheet, columns: Columns) -> Iterator[Record]:
    ignored = {sheet.column(name) for name in columns.ignore}

    def places(names: Sequence[str], usual_name: str) -> list[int]:
        usual = sheet.find(usual_name)
        default = [] if usual is None or usual in ignored else [usual]
        return [sheet.column(name) for name in names] or default

    ids = places([columns.id] if columns.id else [], "id")
    targets = places(columns.targets, "target")
    separators = {sheet.column(name): separator for name, separator in columns.lists.items()}
    verbatim = {sheet.column(name) for name in columns.verbatim}

    def reader(place: int) -> Callable[[str], Any]:
        if place in separators:
            return partial(_items, separator=separators[place])
        return str if place in verbatim else _value

    fields = [
        (place, name, reader(place))
        for place, name in enumerate(sheet.header)
        if place not in {*ignored, *ids, *targets}
    ]

    def convert(row: list[str]) -> Record:
        record: Record = {"id": row[ids[0]]} if ids and row[ids[0]] else {}
        record["table"] = {name: read(row[place]) for place, name, read in fields if row[place]}
        if not record["table"]:
            raise RecordError("the row has no value for any field; fill it in or delete it")
        if texts := [
            text for place in targets for text in _items(row[place], separators.get(place))
        ]:
            record["target"] = texts[0] if len(texts) == 1 else texts
        return record

    return sheet.records(convert)


def _value(text: str) -> bool | str:
    return _BOOLEANS.get(text.lower(), without_point_zero(text))


def _items(text: str, separator: str | None) -> list[str]:
    items = text.split(separator) if separator else [text]
    return [item.strip() for item in items if item.strip()]
