"""What a bad record does to a run."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

from gentool.records.errors import GentoolError, RecordError
from gentool.records.messages import counted, notify
from gentool.records.record import InputRecord, Record


class Counts(NamedTuple):
    succeeded: int = 0
    failed: int = 0
    inherited: int = 0


class Journal(Protocol):
    """What lets a killed run go on."""

    earlier: Counts
    """How the records ended that earlier attempts dealt with."""

    def settle(self, counts: Counts, results: int) -> None:
        """Told between batches: the records so far have given this attempt so many results."""


@dataclass(frozen=True)
class OnError:
    """Stop at the first bad record, or keep bad records, up to `max_errors` of them."""

    keep: bool = False
    max_errors: int | None = None
    journal: Journal | None = None


STOP = OnError()


def locate(record: Record, position: int) -> str:
    return record.location if isinstance(record, InputRecord) else f"record {position}"


class Tally:
    """Counts how the records of one run end, and applies its `OnError`."""

    def __init__(self, on_error: OnError) -> None:
        self.on_error, journal = on_error, on_error.journal
        self.succeeded, self.failed, self.inherited = journal.earlier if journal else Counts()
        self.results = 0

    def settle(self) -> None:
        if journal := self.on_error.journal:
            journal.settle(Counts(self.succeeded, self.failed, self.inherited), self.results)

    def fail(self, record: Record, error: RecordError | None) -> Record:
        """The record with its `error`, unless the run must stop.

        With no `error`, the record was unsound on arrival: unreadable, or failed upstream.
        """
        error = error or getattr(record, "fault", None)
        if error is None:
            self.inherited += 1
            return record
        self.failed += 1
        message = f"{locate(record, self.total)}: {error}"
        if not self.on_error.keep:
            raise RecordError(message) from error
        notify(message)
        limit = self.on_error.max_errors
        if limit is not None and self.failed > limit:
            raise GentoolError(
                f"more than {counted(limit, 'record')} failed; mend them or raise --max-errors"
            )
        return record | {"error": message}

    def finish(self) -> None:
        if self.failed and not self.succeeded:
            raise GentoolError("no record succeeded; see the errors above")
        if self.failed:
            notify(f"{self.failed:,} of {counted(self.total, 'record')} failed")
        if self.inherited:
            notify(f"{self.inherited:,} of {counted(self.total, 'record')} had failed earlier")

    @property
    def total(self) -> int:
        return self.succeeded + self.failed + self.inherited
