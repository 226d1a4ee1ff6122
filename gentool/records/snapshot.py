"""A job's whole input: counted, fingerprinted, and readable again and again, but not in memory."""

import hashlib
import json
import tempfile
import weakref
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from gentool.records.aliases import with_aliases
from gentool.records.files import STDIN, Source, is_regular_file, name_of
from gentool.records.framing import Frame
from gentool.records.reading import Reader
from gentool.records.record import Record


class Snapshot:
    """Files are read in place. What a pipe brings is kept in a nameless file in `spool`."""

    def __init__(self, reader: Reader, spool: Path | None = None) -> None:
        self._reader, self._is_checked = reader, False
        self._copies: dict[int, _Copy] = {}
        self._count = 0
        digest = hashlib.sha256(json.dumps([reader.format, dict(reader.fields)]).encode())
        is_file = [is_regular_file(source) and str(source) != STDIN for source in reader.sources]
        for place, source in enumerate(reader.sources):
            if not is_file[place]:
                self._copies[place] = _Copy(spool)
            for lines in filter(None, reader.frames(source)):
                self._count += len(lines)
                digest.update(b"\n".join([line for _, line in lines]) + b"\n")
                if not is_file[place]:
                    self._copies[place].extend(lines)
        self.fingerprint = digest.hexdigest()[:16]

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Record]:
        return self[0 : self._count]

    def __getitem__(self, positions: slice) -> Iterator[Record]:
        """The records at these positions. Those before them are not even parsed."""
        start, stop, _ = positions.indices(self._count)
        reader, check = self._reader, start < stop and not self._is_checked
        self._is_checked = True
        lines = chain.from_iterable(self._lines(*each) for each in enumerate(reader.sources))
        records = (
            reader.parse(line, f"{name}:{number}")
            for name, (number, line) in islice(lines, start, stop)
        )
        return with_aliases(records, reader.fields, check=check)

    def _lines(self, place: int, source: Source) -> Iterator[tuple[str, Frame]]:
        name = name_of(source)
        groups = self._copies.get(place) or self._reader.frames(source)
        return ((name, line) for lines in groups for line in lines)


class _Copy:
    def __init__(self, folder: Path | None) -> None:
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def extend(self, lines: list[Frame]) -> None:
        self._file.write(b"".join([b"%d %b\n" % line for line in lines]))

    def __iter__(self) -> Iterator[list[Frame]]:
        position = 0  # each pass has its own, since passes may overlap
        while self._file.seek(position) == position and (lines := self._file.readlines(2**20)):
            position = self._file.tell()
            parts = (line[:-1].partition(b" ") for line in lines)
            yield [(int(number), line) for number, _, line in parts]


def fingerprinted(
    records: Iterable[Record], spool: Path | None = None
) -> tuple[Snapshot | Sequence[Record], str]:
    """The records, for several passes. Only those of `read_records` can stay out of memory."""
    if isinstance(records, Reader) and not records.has_started:
        snapshot = Snapshot(records, spool)
        return snapshot, snapshot.fingerprint
    held, digest = list(records), hashlib.sha256()
    for record in held:
        digest.update(ascii(record).encode())
    return held, digest.hexdigest()[:16]
