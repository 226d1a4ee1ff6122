"""What the commands that learn from tables and texts share."""

from itertools import chain

from gentool.commands.training import Job
from gentool.records import Record, RecordError, Table, parse_table, targets_of, with_table
from gentool.training.batches import hold_out

Pair = tuple[Table, str]


def pairs_of(record: Record) -> list[Pair]:
    """The record's table with each of its references."""
    table = parse_table(with_table(record)["table"])
    if not table:
        raise RecordError("the table is empty; give it at least one value")
    return [(table, text) for text in targets_of(record)]


def gather(job: Job[list[Pair]]) -> tuple[list[Pair], list[Pair]]:
    """Training and validation pairs. With no `valid`, some tables go with all their references."""
    pairs = list(chain.from_iterable(job.train))
    if job.valid is None:
        return hold_out(pairs, lambda pair: pair[0], job.seed)
    return pairs, list(chain.from_iterable(job.valid))
