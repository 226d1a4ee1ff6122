"""Where a spreadsheet's header is, and which delimiter it has."""

import csv
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from gentool.records import field_key

DELIMITERS = ",;\t|"
_SEARCHED_LINES = 10
_SNIFFED_CHARACTERS = 2000


class Layout(NamedTuple):
    delimiter: str
    opening: list[str]  # the lines that were read, from the header on
    skipped: int = 0
    title: str = ""


def find_layout(lines: Iterator[str], delimiter: str | None, expected: Collection[str]) -> Layout:
    """Reads no further than the header, so that the rows of a pipe are not kept waiting.

    The header is the first line with the `expected` names or, if none are, with several values.
    Lines above it are a title only if they cannot be a column of data with commas in it.
    """
    keys, above = set(map(field_key, expected)), list[str]()
    for line in islice(lines, _SEARCHED_LINES):
        own = delimiter or _sniff(line) or ","
        values = _values(line, own)
        if keys <= set(map(field_key, values)) and (keys or len(values) > 1):
            if keys or _stands_apart(above, own):
                title = " ".join(next(filter(None, (_values(each, own) for each in above)), []))
                return Layout(own, [line], len(above), "" if title == "sep=" else title)
            above.append(line)
            break
        above.append(line)
    return Layout(delimiter or next(filter(None, map(_sniff, above)), ","), above)


def _stands_apart(above: list[str], delimiter: str) -> bool:
    """A title has a blank row under it, or is padded with empty cells. Excel may write `sep=;`."""
    last = above[-1] if above else ""
    return _values(last, delimiter) in ([], ["sep="]) or last.rstrip("\r\n").endswith(2 * delimiter)


def _sniff(line: str) -> str | None:
    with suppress(csv.Error):
        return csv.Sniffer().sniff(line[:_SNIFFED_CHARACTERS], DELIMITERS).delimiter
    return None


def _values(line: str, delimiter: str) -> list[str]:
    row = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    return list(filter(None, map(str.strip, row)))
