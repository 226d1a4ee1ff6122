"""Records from JSON Lines files and pipes."""

import codecs
import fcntl
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress

from gentool.records.codec import parse_record
from gentool.records.errors import GentoolError, RecordError
from gentool.records.files import STDIN, Source, is_regular_file, name_of, open_bytes
from gentool.records.messages import notify
from gentool.records.record import InputRecord, Record, located, unreadable
from gentool.records.writing import flush_output

MAX_LINE_BYTES = 64 * 2**20
_READ_BYTES = 2**20


def read_records(
    paths: Sequence[Source] | None = None, fields: Mapping[str, str] | None = None
) -> Iterator[Record]:
    """The records of the files in turn, or of stdin, read as they are needed.

    `fields={"text": "body"}` reads each record's `body` as its `text`. A line that cannot be read
    comes as a record with an `error`, on which `map_batches` and `map_records` act.
    """
    records = _read(paths or [STDIN])
    return _with_aliases(records, fields) if fields else records


def _read(sources: Sequence[Source]) -> Iterator[InputRecord]:
    may_wait = False in [is_regular_file(source) for source in sources]
    for source in sources:
        name, count = name_of(source), 0
        for lines in _arrivals(source):
            filled = [(n, line) for n, line in enumerate(lines, count + 1) if line.strip()]
            count += len(lines)
            for number, line in filled:
                record = _parse(line, f"{name}:{number}")
                if may_wait and number == filled[-1][0]:
                    record.ends_batch = True
                yield record
            flush_output()


def _arrivals(source: Source) -> Iterator[list[bytes]]:
    """The whole lines that each read brings. A read waits only if nothing has arrived."""
    with open_bytes(source) as stream:
        if sys.platform == "linux":
            # A wider pipe lets a fast writer run a full batch ahead.
            with suppress(OSError):
                fcntl.fcntl(stream.fileno(), fcntl.F_SETPIPE_SZ, _READ_BYTES)
        count, pending = 0, bytearray()
        while chunk := stream.read1(_READ_BYTES):
            head, *rest = chunk.split(b"\n")
            pending += head
            if len(pending) > MAX_LINE_BYTES:
                raise line_too_long(source, count + 1)
            if rest:
                yield [bytes(pending).removeprefix(codecs.BOM_UTF8), *rest[:-1]]
                count, pending = count + len(rest), bytearray(rest[-1])
        yield [bytes(pending).removeprefix(codecs.BOM_UTF8)]


def line_too_long(source: Source, number: int) -> GentoolError:
    return GentoolError(
        f"{name_of(source)}:{number}: the line is over {MAX_LINE_BYTES >> 20} MiB; "
        "write one record on each line"
    )


def _parse(line: bytes, location: str) -> InputRecord:
    try:
        return located(parse_record(line.decode()), location)
    except UnicodeDecodeError:
        fault = RecordError("the line is not UTF-8; convert the file with `iconv -t UTF-8`")
    except RecordError as error:
        fault = error
    return unreadable(line.decode(errors="backslashreplace").rstrip("\r"), location, fault)


def _with_aliases(records: Iterable[InputRecord], fields: Mapping[str, str]) -> Iterator[Record]:
    aliases = {*fields.values(), *(f"original_{key}" for key in fields)} - fields.keys()
    unseen = dict(fields)
    for record in records:
        record.aliases = aliases
        found = {key: record[alias] for key, alias in fields.items() if alias in record}
        for key, value in found.items():
            if record.get(key, value) != value:
                record[f"original_{key}"] = record[key]
            record[key] = value
            unseen.pop(key, None)
        yield record
    for key, alias in unseen.items():
        notify(f"no record had the key {alias!r}; check --field {key}={alias}")
