"""Records from JSON files and pipes, or from lines of plain text."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from gentool.records.aliases import with_aliases
from gentool.records.charsets import Charset
from gentool.records.codec import parse_record
from gentool.records.errors import RecordError
from gentool.records.files import STDIN, Source, is_regular_file, name_of
from gentool.records.framing import Frame, arrivals
from gentool.records.record import InputRecord, Record, located, unreadable
from gentool.records.writing import Format, flush_output


def read_records(
    paths: Sequence[Source] | None = None,
    fields: Mapping[str, str] | None = None,
    format: Format = "jsonl",
    encoding: str | Charset = "utf-8",
) -> "Reader":
    """The records of the files in turn, or of stdin, read as they are needed.

    `fields={"text": "body"}` reads each record's `body` as its `text`. As "text", every line is
    the `text` of a record. An image file is one record. A line that cannot be read comes as a
    record with an `error`, on which `map_batches` and `map_records` act.
    """
    charset = Charset(encoding) if isinstance(encoding, str) else encoding
    return Reader(paths or [STDIN], fields or {}, format, charset)


@dataclass
class Reader(Iterator[Record]):
    """An iterator that knows its sources, so that a job can take a `Snapshot` of them."""

    sources: Sequence[Source]
    fields: Mapping[str, str]
    format: Format
    charset: Charset

    def __iter__(self) -> Iterator[Record]:
        return self._records

    def __next__(self) -> Record:
        return next(self._records)

    @property
    def has_started(self) -> bool:
        return "_records" in vars(self)

    def frames(self, source: Source) -> Iterator[list[Frame]]:
        return arrivals(source, self.format, self.charset)

    def parse(self, content: bytes, location: str) -> InputRecord:
        try:
            line = content.decode()
            if "\0" in line:  # UTF-16 with no mark is otherwise sound UTF-8
                raise UnicodeError
            is_text = self.format == "text"
            parsed = {"text": line.removesuffix("\r")} if is_text else parse_record(line)
            record = located(parsed, location)
            record.size = len(content)
            return record
        except UnicodeError:
            fault = RecordError(self.charset.objection)
        except RecordError as error:
            fault = error
        return unreadable(content.decode(errors="backslashreplace").rstrip("\r"), location, fault)

    @cached_property
    def _records(self) -> Iterator[Record]:
        return with_aliases(self._read(), self.fields)

    def _read(self) -> Iterator[InputRecord]:
        may_wait = False in [is_regular_file(source) for source in self.sources]
        for source in self.sources:
            name = name_of(source)
            for frames in self.frames(source):
                for frame in frames:
                    record = self.parse(frame[1], f"{name}:{frame[0]}")
                    if may_wait and frame is frames[-1]:
                        record.ends_batch = True
                    yield record
                flush_output()
