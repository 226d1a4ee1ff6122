"""What the commands that learn from tables and texts share."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from gentool.records import (
    GentoolError,
    OnError,
    Record,
    RecordError,
    Table,
    map_records,
    parse_table,
    targets_of,
    with_table,
)
from gentool.training.batches import hold_out

Pair = tuple[Table, str]


class Corpus(NamedTuple):
    train: list[Pair]
    valid: list[Pair]
    records: list[Record]  # the input, for --tee


def pairs_of(record: Record) -> list[Pair]:
    """The record's table with each of its references."""
    table = parse_table(with_table(record)["table"])
    if not table:
        raise RecordError("the table is empty; give it at least one value")
    return [(table, text) for text in targets_of(record)]


def gather(
    records: Iterable[Record],
    valid: Iterable[Record] | None,
    seed: int,
    on_error: OnError,
    read: Callable[[Record], list[Pair]] = pairs_of,
) -> Corpus:
    """All the pairs. With no `valid`, some tables are held out with all their references."""
    seen: list[Record] = []

    def pairs_in(source: Iterable[Record], seen: list[Record]) -> list[Pair]:
        found = map_records(
            source, lambda r: (r, read(r)), on_error=on_error, if_failed=lambda r: (r, [])
        )
        pairs = []
        for record, own in found:
            seen.append(record)
            pairs += own
        return pairs

    pairs = pairs_in(records, seen)
    if not pairs:
        raise GentoolError(
            "there are no records to train on; check the command that feeds this one"
        )
    if valid is None:
        return Corpus(*hold_out(pairs, lambda pair: pair[0], seed), seen)
    return Corpus(pairs, pairs_in(valid, []), seen)
