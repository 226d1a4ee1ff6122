"""Records from JSON Lines files and pipes, or from lines of plain text."""

import codecs
import fcntl
import json
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from io import BufferedIOBase

from gentool.records.codec import parse_record
from gentool.records.errors import GentoolError, RecordError
from gentool.records.files import STDIN, Source, is_image, is_regular_file, name_of, open_bytes
from gentool.records.messages import notify
from gentool.records.record import InputRecord, Record, located, unreadable
from gentool.records.writing import Format, flush_output

MAX_LINE_BYTES = 64 * 2**20
_READ_BYTES = 2**20

Line = tuple[int, bytes]  # with its number


def read_records(
    paths: Sequence[Source] | None = None,
    fields: Mapping[str, str] | None = None,
    format: Format = "jsonl",
) -> "Reader":
    """The records of the files in turn, or of stdin, read as they are needed.

    `fields={"text": "body"}` reads each record's `body` as its `text`. As "text", every line is
    the `text` of a record. An image file is one record. A line that cannot be read comes as a
    record with an `error`, on which `map_batches` and `map_records` act.
    """
    return Reader(paths or [STDIN], fields or {}, format)


@dataclass
class Reader(Iterator[Record]):
    """An iterator that knows its sources, so that a job can take a `Snapshot` of them."""

    sources: Sequence[Source]
    fields: Mapping[str, str]
    format: Format

    def __iter__(self) -> Iterator[Record]:
        return self._records

    def __next__(self) -> Record:
        return next(self._records)

    @property
    def has_started(self) -> bool:
        return "_records" in vars(self)

    @cached_property
    def _records(self) -> Iterator[Record]:
        return with_aliases(self._read(), self.fields)

    def _read(self) -> Iterator[InputRecord]:
        may_wait = False in [is_regular_file(source) for source in self.sources]
        for source in self.sources:
            name = name_of(source)
            for lines in arrivals(source, self.format):
                for number, line in lines:
                    record = parse_line(line, f"{name}:{number}", self.format)
                    if may_wait and number == lines[-1][0]:
                        record.ends_batch = True
                    yield record
                flush_output()


def arrivals(source: Source, format: Format) -> Iterator[list[Line]]:
    """The records' lines that each read brings. A read waits only if nothing has arrived."""
    if format == "jsonl" and is_image(source):
        yield [(1, json.dumps({"image": str(source)}).encode())]
        return
    with open_bytes(source) as stream:
        if sys.platform == "linux":
            # A wider pipe lets a fast writer run a full batch ahead.
            with suppress(OSError):
                fcntl.fcntl(stream.fileno(), fcntl.F_SETPIPE_SZ, _READ_BYTES)
        count = 0
        for lines in _whole_lines(stream, source):
            numbered = enumerate(lines, count + 1)
            yield [(n, line) for n, line in numbered if format == "text" or line.strip()]
            count += len(lines)


def _whole_lines(stream: BufferedIOBase, source: Source) -> Iterator[list[bytes]]:
    count, pending = 0, bytearray()
    while chunk := stream.read1(_READ_BYTES):
        head, *rest = chunk.split(b"\n")
        pending += head
        if len(pending) > MAX_LINE_BYTES:
            raise line_too_long(source, count + 1)
        if rest:
            yield [bytes(pending).removeprefix(codecs.BOM_UTF8), *rest[:-1]]
            count, pending = count + len(rest), bytearray(rest[-1])
    if last := bytes(pending).removeprefix(codecs.BOM_UTF8):
        yield [last]


def line_too_long(source: Source, number: int) -> GentoolError:
    return GentoolError(
        f"{name_of(source)}:{number}: the line is over {MAX_LINE_BYTES >> 20} MiB; "
        "write one record on each line"
    )


def parse_line(line: bytes, location: str, format: Format) -> InputRecord:
    try:
        if format == "text":
            return located({"text": line.decode().removesuffix("\r")}, location)
        return located(parse_record(line.decode()), location)
    except UnicodeDecodeError:
        fault = RecordError("the line is not UTF-8; convert the file with `iconv -t UTF-8`")
    except RecordError as error:
        fault = error
    return unreadable(line.decode(errors="backslashreplace").rstrip("\r"), location, fault)


def with_aliases(
    records: Iterator[InputRecord], fields: Mapping[str, str], *, check: bool = True
) -> Iterator[Record]:
    """With `check`, stderr names the aliases that no record had."""
    return _with_aliases(records, fields, check) if fields else records


def _with_aliases(
    records: Iterable[InputRecord], fields: Mapping[str, str], check: bool
) -> Iterator[Record]:
    aliases = {*fields.values(), *(f"original_{key}" for key in fields)} - fields.keys()
    unseen = dict(fields) if check else {}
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
