"""The E2E restaurant data: rows of `mr,ref`, where an `mr` is "name[Aromi], food[Thai]"."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from gentool.corpora.delimited import open_sheet
from gentool.records import Record, RecordError, notify
from gentool.records.files import Source, name_of

_SLOT = re.compile(r"\s*([^\[\],]+?)\s*\[([^\[\]]*)\]\s*(?:,|$)")

Slots = dict[str, str | list[str]]


def read_e2e(sources: Iterable[Source], *, encoding: str) -> Iterator[Record]:
    """A record for each table, with all its references. Rows with none are not merged."""
    gathered: dict[object, Record] = {}
    for source in sources:
        for row in _read_rows(source, encoding):
            if "target" in row:
                first = gathered.setdefault(str(sorted(row["table"].items())), row)
                if first is not row:
                    first["target"] += row["target"]
            elif gathered:
                gathered[object()] = row  # it waits its turn
            else:
                yield row
    yield from gathered.values()


def parse_mr(mr: str) -> Slots:
    """The table. A field that comes twice, as in the cleaned files, holds a list."""
    table: Slots = {}
    for field, values in _parse_slots(mr).items():
        table[field] = values[0] if len(values) == 1 else list(values)
    return table


@lru_cache(maxsize=8192)
def _parse_slots(mr: str) -> dict[str, list[str]]:
    slots: dict[str, list[str]] = {}
    position = 0
    while slot := _SLOT.match(mr, position):
        slots.setdefault(slot[1], []).append(slot[2].strip())
        position = slot.end()
    if position < len(mr) or not slots:
        raise RecordError(f"the mr {mr!r:.80} is malformed; write it as name[Aromi], food[Thai]")
    return slots


def _read_rows(source: Source, encoding: str) -> Iterator[Record]:
    sheet = open_sheet(source, encoding, expected=["mr"])
    mr, ref = sheet.column("mr"), sheet.find("ref")
    if unread := [name for n, name in enumerate(sheet.header) if name and n not in (mr, ref)]:
        notify(f"{name_of(source)}: columns left out: {', '.join(unread)}")

    def convert(row: list[str]) -> Record:
        record: Record = {"table": parse_mr(row[mr])}
        if ref is not None:
            if not row[ref]:
                raise RecordError("the ref is empty; fill it in or delete the row")
            record["target"] = [row[ref]]
        return record

    return sheet.records(convert)
