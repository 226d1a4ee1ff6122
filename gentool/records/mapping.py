"""Running a command's work over a stream, in order, with errors traced to their lines."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import compress
from typing import TypeVar

from gentool.records.errors import GentoolError, RecordError, attempt, is_out_of_memory
from gentool.records.failures import STOP, OnError, Tally
from gentool.records.keys import has_failed
from gentool.records.record import Record
from gentool.records.writing import flush_output

BATCH_BYTES = 2 * 2**20  # so that large records come fewer at a time

T = TypeVar("T")
Result = Record | list[Record] | RecordError


def map_batches(
    records: Iterable[Record],
    process: Callable[[list[Record]], Sequence[Result]],
    *,
    size: int,
    on_error: OnError = STOP,
) -> Iterator[Record]:
    """The results of `process` on batches of at most `size` sound records.

    `process` gives a result for each record: a record, a list of them, or the RecordError that
    failed it. It is first called once a record has arrived. Failed records keep their place.
    If it runs out of memory, it is called again on each half of the batch.
    """
    tally = Tally(on_error)
    for batch in _batches(records, size):
        is_sound = [not has_failed(record) for record in batch]
        results = _within_memory(process, list(compress(batch, is_sound)))
        for record, sound in zip(batch, is_sound, strict=True):
            result = next(results) if sound else None
            if result is None or isinstance(result, RecordError):
                result = tally.fail(record, result)
            else:
                tally.succeeded += 1
            tally.results += len(result) if isinstance(result, list) else 1
            yield from result if isinstance(result, list) else (result,)
        flush_output()
        tally.settle()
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
                tally.results += 1
                yield result
                tally.settle()
                continue
            error = result
        failed = tally.fail(record, error)
        if if_failed:
            tally.results += 1
            yield if_failed(failed)
    tally.finish()


def in_parts(items: Sequence[T], size: int) -> list[list[T]]:
    """Consecutive runs of `size`. The last may be shorter."""
    return [list(items[start : start + size]) for start in range(0, len(items), size)]


def _within_memory(
    process: Callable[[list[Record]], Sequence[Result]], batch: list[Record]
) -> Iterator[Result]:
    results: Sequence[Result] | None = None
    try:
        results = process(batch)
    except Exception as error:
        if not is_out_of_memory(error):
            raise
    # Only past the handler is the failed attempt's memory free again.
    if results is not None:
        yield from [result for _, result in zip(batch, results, strict=True)]
    elif len(batch) == 1:
        yield RecordError("out of memory on this record alone; shorten it, or use more memory")
    else:
        yield from _within_memory(process, batch[: len(batch) // 2])
        yield from _within_memory(process, batch[len(batch) // 2 :])


def _batches(records: Iterable[Record], size: int) -> Iterator[list[Record]]:
    batch: list[Record] = []
    weight = 0
    try:
        for record in records:
            batch.append(record)
            weight += getattr(record, "size", 0)
            if len(batch) >= size or weight > BATCH_BYTES or getattr(record, "ends_batch", False):
                yield batch
                batch, weight = [], 0
    except GentoolError:
        # A file that breaks off must not take the records before the break with it.
        yield batch
        raise
    yield batch
