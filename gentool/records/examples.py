"""Training records as the examples that they hold, for as many passes as a model needs."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Generic, TypeVar

from gentool.records.errors import GentoolError, RecordError, attempt
from gentool.records.failures import OnError, locate
from gentool.records.keys import has_failed
from gentool.records.mapping import map_records
from gentool.records.record import Record
from gentool.records.snapshot import fingerprinted

T = TypeVar("T")


class Examples(Generic[T]):
    """`read` of each sound record. Once a whole pass has reported the others, none does again."""

    def __init__(
        self, records: Iterable[Record], read: Callable[[Record], T], on_error: OnError, spool: Path
    ) -> None:
        self.records, self.fingerprint = fingerprinted(records, spool)
        self._read, self._on_error, self._is_reported = read, on_error, False

    def __iter__(self) -> Iterator[T]:
        if self._is_reported and self._on_error.keep:
            found = (attempt(self._read, each) for each in self.records if not has_failed(each))
            yield from (example for example in found if not isinstance(example, RecordError))
            return
        if self._is_reported:
            sound = (record for record in self.records if not has_failed(record))
            yield from map_records(sound, self._read)
            return
        is_empty = True
        for example in map_records(self.records, self._read, on_error=self._on_error):
            is_empty = False
            yield example
        if is_empty and self.records:
            raise GentoolError("every record had failed earlier; see the 'error' of each")
        self._is_reported = True

    def annotated(self) -> Iterator[Record]:
        """The records themselves, with an `error` on each that gave no example."""
        for position, record in enumerate(self.records, 1):
            may_fail = self._on_error.keep and not has_failed(record)
            if may_fail and isinstance(error := attempt(self._read, record), RecordError):
                record = record | {"error": f"{locate(record, position)}: {error}"}
            yield record
