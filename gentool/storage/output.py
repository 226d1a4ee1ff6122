"""`--output FILE`: results that appear by renaming, and that a killed run goes on with."""

import bz2
import gzip
import hashlib
import lzma
import os
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from io import BufferedIOBase
from pathlib import Path
from typing import IO, TextIO

from gentool.records import Format, GentoolError, Record, counted, notify, write_records
from gentool.records.failures import Counts
from gentool.storage.workspace import Workspace, open_workspace, sync

SAVE_SECONDS = 1.0
LINES, PROGRESS = "lines", "progress.json"
COMPRESSORS: dict[str, Callable[[IO[bytes]], BufferedIOBase]] = {
    ".gz": lambda file: gzip.GzipFile("", "wb", 6, file, mtime=0),  # the same bytes every time
    ".bz2": lambda file: bz2.BZ2File(file, "wb"),
    ".xz": lambda file: lzma.LZMAFile(file, "wb"),  # noqa: SIM115
}


class Output:
    """A `Journal` of the results written so far."""

    def __init__(self, workspace: Workspace, file: TextIO) -> None:
        self.workspace, self._file = workspace, file
        self.earlier = Counts()
        self._identity: str | None = None
        self._taken = self._written = 0
        self._due = 0.0

    def resume(self, identity: str | None) -> int:
        """How many records are done, by a run of this identity. With none, no run is the same."""
        progress, size = self.workspace.read_json(PROGRESS), 0
        if progress and identity == progress["identity"] and progress["bytes"] <= self._file.tell():
            self.earlier, size = Counts(*progress["counts"]), progress["bytes"]
            notify(f"{self.workspace.final}: resuming after {counted(sum(self.earlier), 'record')}")
        elif progress:
            notify(f"{self.workspace.final}: the input, model or options changed; starting over")
            (self.workspace.path / PROGRESS).unlink()
        self._file.truncate(size)
        self._identity, self._taken = identity, sum(self.earlier)
        return self._taken

    def follow(self, records: Iterable[Record]) -> Iterator[Record]:
        for record in records:
            self._taken += 1
            yield record

    def settle(self, counts: Counts, results: int) -> None:
        """A run can resume only where all that was read has been written."""
        is_level = (sum(counts), results) == (self._taken, self._written)
        if is_level and self._identity and time.monotonic() >= self._due:
            sync(self._file)
            size = os.fstat(self._file.fileno()).st_size
            progress = {"identity": self._identity, "counts": counts, "bytes": size}
            self.workspace.write_json(PROGRESS, progress)
            self._due = time.monotonic() + SAVE_SECONDS

    def publish(self, records: Iterable[Record], format: Format) -> None:
        final, draft = self.workspace.final, self.workspace.path / LINES
        write_records(self._counted(records), format, self._file)
        sync(self._file)
        self._file.close()
        if compress := COMPRESSORS.get(final.suffix.lower()):
            with draft.open("rb") as lines, (draft := draft.with_name("packed")).open("wb") as file:
                with compress(file) as packed:
                    shutil.copyfileobj(lines, packed)
                sync(file)
        if final.exists():
            shutil.copymode(final, draft)
        draft.replace(final)
        self.workspace.clear()

    def _counted(self, records: Iterable[Record]) -> Iterator[Record]:
        for record in records:
            yield record
            self._written += 1


@contextmanager
def open_output(path: Path) -> Iterator[Output]:
    if path.exists() and not path.is_file():
        raise GentoolError(f"{path}: not a plain file; give --output one, or redirect stdout")
    with open_workspace(path.resolve()) as workspace:
        file = (workspace.path / LINES).open("a", encoding="utf-8", errors="backslashreplace")
        try:
            yield Output(workspace, file)
        finally:
            with suppress(OSError):
                file.close()
            if not (workspace.path / PROGRESS).exists():
                workspace.remove()


def stamp(path: Path) -> str:
    """Changes when a file, or any file in a folder, does."""
    files = (file for file in (path, *sorted(path.rglob("*"))) if file.is_file())
    facts = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    return hashlib.sha256(ascii(facts).encode()).hexdigest()
