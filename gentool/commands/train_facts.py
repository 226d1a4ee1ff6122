"""`train facts`: a reader for `eval-extractive`, from tables and their texts."""

import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Unpack

from gentool.commands.pairs import Pair, gather, pairs_of
from gentool.commands.training import Job, Options, run_training
from gentool.facts.readers import train_reader
from gentool.records import Record, counted, field_key, some


def train_facts(
    records: Iterable[Record], out: Path | str, **options: Unpack[Options]
) -> Iterator[Record]:
    """Train, publish the reader as `out`, and give back the records that were read."""
    return run_training("facts", records, out, pairs_of, _learn, {}, **options)


def _learn(job: Job[list[Pair]]) -> str:
    train, valid = gather(job)
    start = time.monotonic()
    reader, record = train_reader(train, valid, job.budget, job.seed)
    reader.save(job.folder, record | {"seconds": round(time.monotonic() - start)})
    unlearned = [field for field in reader.columns if field_key(field) not in reader.fields]
    return (
        f"learned to read {counted(len(reader.fields), 'field')} from {counted(len(train), 'text')}"
        + (f", but not {some(unlearned)}" if unlearned else "")
    )
