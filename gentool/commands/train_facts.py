"""`train facts`: a reader for `eval-extractive`, from tables and their texts."""

import time
from collections.abc import Iterable
from pathlib import Path

from gentool.commands.pairs import gather
from gentool.facts.readers import train_reader
from gentool.facts.report import some
from gentool.records import STOP, OnError, Record, counted, field_key, notify
from gentool.storage import publishing
from gentool.training.budget import Budget


def train_facts(
    records: Iterable[Record],
    out: Path | str,
    *,
    valid: Iterable[Record] | None = None,
    budget: Budget | None = None,
    seed: int = 0,
    on_error: OnError = STOP,
) -> list[Record]:
    """Train, publish the reader as `out`, and give back the records that were read."""
    with publishing(out) as partial:
        corpus = gather(records, valid, seed, on_error)
        start = time.monotonic()
        reader, record = train_reader(corpus.train, corpus.valid, budget or Budget(), seed)
        reader.save(partial, record | {"seconds": round(time.monotonic() - start)})
    unlearned = [field for field in reader.columns if field_key(field) not in reader.fields]
    notify(
        f"{out}: learned to read {counted(len(reader.fields), 'field')} from "
        f"{counted(len(corpus.train), 'text')}"
        + (f", but not {some(unlearned)}" if unlearned else "")
    )
    return corpus.records
