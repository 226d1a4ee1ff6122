"""A record, and what the layer remembers about one that it read."""

from collections.abc import Collection
from typing import Any

from gentool.records.errors import GentoolError, RecordError

Record = dict[str, Any]


class InputRecord(Record):
    """A record that knows where it came from. Commands treat it as the dict that it is."""

    location: str
    """FILE:LINE."""
    size: int = 0
    """In bytes, as it was read."""
    fault: RecordError | None = None
    """Why the line could not be read. The command's `OnError` decides what follows."""
    ends_batch: bool = False
    """Nothing more has arrived yet, so asking for the next record may block."""
    aliases: Collection[str] = ()
    """Keys that were read under another name. They are no part of the table."""


def located(record: Record, location: str) -> InputRecord:
    result = InputRecord(record)
    result.location = location
    return result


def unreadable(content: Any, location: str, fault: RecordError) -> InputRecord:
    """What stands for input that is no record, so that `--on-error keep` loses nothing."""
    result = located({"input": content, "error": f"{location}: {fault}"}, location)
    result.fault = fault
    return result


def unreadable_file(name: str, error: GentoolError) -> InputRecord:
    """For a file that is one record. The error begins with its name, and perhaps a line."""
    place, _, problem = str(error).removeprefix(name).partition(": ")
    return unreadable(name, name + place, RecordError(problem))
