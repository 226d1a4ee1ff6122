"""Rows of a CSV or TSV file, under its header."""

import csv
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from itertools import chain

from gentool.corpora.layout import DELIMITERS, find_layout
from gentool.corpora.lines import read_lines
from gentool.records import (
    GentoolError,
    Record,
    RecordError,
    counted,
    did_you_mean,
    field_key,
    notify,
)
from gentool.records.files import Source, name_of
from gentool.records.limits import MAX_CELLS, MAX_RECORD_BYTES
from gentool.records.record import located, unreadable

_TOO_WIDE = f"over {MAX_CELLS:,} columns; keep those that texts state"


@dataclass
class Sheet:
    """A header, and rows that are read as they are needed."""

    location: str
    header: list[str]
    rows: Iterator[tuple[str, list[str]]]

    def find(self, name: str) -> int | None:
        """The place of a column, whatever its name's case, spaces, hyphens and underscores."""
        keys = [field_key(column) for column in self.header]
        return keys.index(field_key(name)) if field_key(name) in keys else None

    def column(self, name: str) -> int:
        place = self.find(name)
        if place is None:
            names = ", ".join(repr(column) for column in self.header if column)
            raise GentoolError(
                f"{self.location}: no column {name!r}{did_you_mean(name, self.header)} among "
                f"{names:.300}; check its name, and delete any title above the header"
            )
        return place

    def records(self, convert: Callable[[list[str]], Record]) -> Iterator[Record]:
        """`convert` of each row, which gets one value for each column of the header."""
        has_unnamed = not all(self.header)
        for location, row in self.rows:
            if row == self.header:  # files joined by `cat`
                continue
            try:
                if has_unnamed or len(row) != len(self.header):
                    row = self._fit(row)
                yield located(convert(row), location)
            except RecordError as error:
                yield unreadable(row, location, error)

    def _fit(self, row: list[str]) -> list[str]:
        width = len(self.header)
        if any(self.header[len(row) :]):
            raise RecordError(
                f"the row has {counted(len(row), 'value')} for {width} columns; "
                "give each column a value, even an empty one"
            )
        for place, value in enumerate(row):
            if value and (place >= width or not self.header[place]):
                raise RecordError(
                    f"{value[:40]!r} is in column {place + 1}, which has no name in the header "
                    f"({self.location}); name it, quote values that hold the delimiter, "
                    "or delete any title above the header"
                )
        return row[:width] + [""] * (width - len(row))


def open_sheet(
    source: Source, encoding: str, delimiter: str | None = None, expected: Collection[str] = ()
) -> Sheet:
    """Blank rows are skipped and values are stripped. The header has the `expected` columns."""
    name, lines = (
        name_of(source),
        _narrow(read_lines(source, encoding, newline=""), name_of(source)),
    )
    csv.field_size_limit(MAX_RECORD_BYTES)
    layout = find_layout(lines, delimiter, expected)
    if layout.title:
        notify(f"{name}: {layout.title!r:.60} is taken for a title, and left out")
    rows = _rows(chain(layout.opening, lines), layout.delimiter, name, layout.skipped)
    location, header = next(rows, (name, []))
    if not header:
        raise GentoolError(f"{location}: the file is empty; give it a header and rows")
    named = list(filter(None, header))
    if len(named) > MAX_CELLS:
        raise GentoolError(f"{location}: {_TOO_WIDE}")
    counts = Counter(map(field_key, named))
    if twice := next((column for column in named if counts[field_key(column)] > 1), None):
        raise GentoolError(
            f"{location}: two columns are called {twice!r}; "
            "rename one, or add a header if the file has none"
        )
    return Sheet(location, header, rows)


def _narrow(lines: Iterator[str], name: str) -> Iterator[str]:
    """Refuses a line before its millions of values are made. A text has far fewer commas."""
    for number, line in enumerate(lines, 1):
        if len(line) > 100 * MAX_CELLS and max(map(line.count, DELIMITERS)) > 100 * MAX_CELLS:
            raise GentoolError(f"{name}:{number}: {_TOO_WIDE}")
        yield line


def _rows(
    lines: Iterator[str], delimiter: str, name: str, skipped: int
) -> Iterator[tuple[str, list[str]]]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    first = skipped + 1
    try:
        for row in reader:
            values = list(map(str.strip, row))
            if any(values):
                yield f"{name}:{first}", values
            first = skipped + reader.line_num + 1
    except csv.Error as error:
        raise GentoolError(
            f"{name}:{first}: broken quoting ({error}); "
            'close each quoted value, and write a quote inside one as ""'
        ) from None
