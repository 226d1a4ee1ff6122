"""Records to stdout, or to a file."""

import sys
from collections.abc import Iterable
from typing import Literal, TextIO

from gentool.records.codec import format_json
from gentool.records.keys import has_failed, verbatim
from gentool.records.record import Record

Format = Literal["jsonl", "text"]


def write_records(
    records: Iterable[Record], format: Format = "jsonl", file: TextIO | None = None
) -> None:
    """Write exactly one line for each record: all of it, or as text its bare `output`."""
    file = file or sys.stdout
    try:
        if format == "jsonl":
            import jsonlines

            jsonlines.Writer(file, dumps=format_json).write_all(records)
        else:
            file.writelines(map(_text_line, records))
    finally:
        file.flush()


def flush_output() -> None:
    """Called after each batch and before each read, so that no reply waits for more input."""
    sys.stdout.flush()


def _text_line(record: Record) -> str:
    output = "" if has_failed(record) else verbatim(record, "output")
    return " ".join(output.splitlines()) + "\n"
