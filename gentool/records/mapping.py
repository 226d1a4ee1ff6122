"""Running a command's work over a stream, in order, with errors traced to their lines."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from gentool.records.errors import GentoolError, RecordError, attempt
from gentool.records.failures import STOP, OnError, Tally
from gentool.records.keys import has_failed
from gentool.records.record import Record
from gentool.records.writing import flush_output

T = TypeVar("T")


def map_batches(
    records: Iterable[Record],
    process: Callable[[list[Record]], Sequence[Record | list[Record] | RecordError]],
    *,
    size: int,
    on_error: OnError = STOP,
) -> Iterator[Record]:
    """The results of `process` on batches of at most `size` sound records.

    `process` gives a result for each record: a record, a list of them, or the RecordError that
    failed it. It is first called once a record has arrived. Failed records keep their place.
    """
    tally = Tally(on_error)
    for batch in _batches(records, size):
        sound = {place: record for place, record in enumerate(batch) if not has_failed(record)}
        results = dict(zip(sound, process(list(sound.values())) if sound else (), strict=True))
        for place, record in enumerate(batch):
            result = results.get(place)
            if result is None or isinstance(result, RecordError):
                yield tally.fail(record, result)
            else:
                tally.succeeded += 1
                yield from result if isinstance(result, list) else (result,)
        flush_output()
    tally.finish()


def map_each(
    records: Iterable[Record], convert: Callable[[Record], Record], *, on_error: OnError = STOP
) -> Iterator[Record]:
    """`map_batches` for work that gains nothing from batches. `convert` may raise RecordError."""
    return map_records(records, convert, on_error=on_error, if_failed=lambda record: record)


def map_records(
    records: Iterable[Record],
    convert: Callable[[Record], T],
    *,
    on_error: OnError = STOP,
    if_failed: Callable[[Record], T] | None = None,
) -> Iterator[T]:
    """`convert` of each sound record, which may raise RecordError.

    A failed record is counted on stderr, and is left out unless `if_failed` gives it a value.
    """
    tally = Tally(on_error)
    for record in records:
        error = None
        if not has_failed(record):
            result = attempt(convert, record)
            if not isinstance(result, RecordError):
                tally.succeeded += 1
                yield result
                continue
            error = result
        failed = tally.fail(record, error)
        if if_failed:
            yield if_failed(failed)
    tally.finish()


def _batches(records: Iterable[Record], size: int) -> Iterator[list[Record]]:
    batch: list[Record] = []
    try:
        for record in records:
            batch.append(record)
            if len(batch) >= size or getattr(record, "ends_batch", False):
                yield batch
                batch = []
    except GentoolError:
        # A file that breaks off must not take the records before the break with it.
        yield batch
        raise
    yield batch
