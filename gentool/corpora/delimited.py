"""Rows of a CSV or TSV file, under its header."""

import csv
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice

from gentool.corpora.lines import read_lines
from gentool.records import GentoolError, Record, RecordError, counted, field_key
from gentool.records.files import Source, name_of
from gentool.records.reading import MAX_LINE_BYTES
from gentool.records.record import located, unreadable

_DELIMITERS = ",;\t|"
_SNIFFED_LINES = 10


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
                f"{self.location}: no column {name!r} among {names:.300}; "
                "check its name, and delete any title above the header"
            )
        return place

    def records(self, convert: Callable[[list[str]], Record]) -> Iterator[Record]:
        """`convert` of each row, which gets one value for each column of the header."""
        unnamed = [place for place, name in enumerate(self.header) if not name]
        for location, row in self.rows:
            if row == self.header:  # files joined by `cat`
                continue
            try:
                if unnamed or len(row) != len(self.header):
                    row = self._fit(row, unnamed)
                yield located(convert(row), location)
            except RecordError as error:
                yield unreadable(row, location, error)

    def _fit(self, row: list[str], unnamed: list[int]) -> list[str]:
        width = len(self.header)
        if any(self.header[len(row) :]):
            raise RecordError(
                f"the row has {counted(len(row), 'value')} for {width} columns; "
                "give each column a value, even an empty one"
            )
        for place, value in enumerate(row):
            if value and (place >= width or place in unnamed):
                raise RecordError(
                    f"{value[:40]!r} is in column {place + 1}, which has no name in the header "
                    f"({self.location}); name it, quote values that hold the delimiter, "
                    "or delete any title above the header"
                )
        return row[:width] + [""] * (width - len(row))


def open_sheet(source: Source, encoding: str, delimiter: str | None = None) -> Sheet:
    """Blank rows are skipped and values are stripped."""
    rows = _rows(source, encoding, delimiter)
    location, header = next(rows, (name_of(source), []))
    if not header:
        raise GentoolError(f"{location}: the file is empty; give it a header and rows")
    sheet = Sheet(location, header, rows)
    for place, name in enumerate(header):
        if name and sheet.find(name) != place:
            raise GentoolError(
                f"{location}: two columns are called {name!r}; "
                "rename one, or add a header if the file has none"
            )
    return sheet


def _rows(source: Source, encoding: str, delimiter: str | None) -> Iterator[tuple[str, list[str]]]:
    lines = read_lines(source, encoding, newline="")
    if delimiter is None:
        delimiter, lines = _sniff(lines)
    csv.field_size_limit(MAX_LINE_BYTES)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    name, first = name_of(source), 1
    try:
        for row in reader:
            values = [value.strip() for value in row]
            if any(values):
                yield f"{name}:{first}", values
            first = reader.line_num + 1
    except csv.Error as error:
        raise GentoolError(
            f"{name}:{first}: broken quoting ({error}); "
            'close each quoted value, and write a quote inside one as ""'
        ) from None


def _sniff(lines: Iterator[str]) -> tuple[str, Iterator[str]]:
    """The delimiter of the first line that has one, and the lines again from the start."""
    seen = []
    for line in islice(lines, _SNIFFED_LINES):
        seen.append(line)
        with suppress(csv.Error):
            return csv.Sniffer().sniff(line[:2000], _DELIMITERS).delimiter, chain(seen, lines)
    return ",", chain(seen, lines)
