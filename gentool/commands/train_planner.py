"""`train planner`: a faithful writer of documents, from large tables and their texts."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from gentool.commands.pairs import Pair, gather, pairs_of
from gentool.commands.training import Job, Options, run_training
from gentool.facts.cells.reader import CellReader
from gentool.facts.cells.training import train_cell_reader
from gentool.planner import training
from gentool.planner.sheet import require_entities
from gentool.records import GentoolError, Record, counted, field_key, some
from gentool.storage import open_model


def train_planner(
    records: Iterable[Record],
    out: Path | str,
    *,
    reader: Path | str | None = None,
    **options: Unpack[Options],
) -> Iterator[Record]:
    """Train, publish the planner as `out`, and give back the records that were read.

    `reader`, a folder made by `train facts`, aligns the texts to their cells. With none, one is
    trained first.
    """
    given = None if reader is None else open_model(reader, "facts")
    if given and given.config["tables"] != "cells":
        raise GentoolError(
            f"{reader}: the reader learned flat tables; give --reader one trained on these tables"
        )

    def learn(job: Job[list[Pair]]) -> str:
        train, valid = gather(job)
        start = time.monotonic()
        budget = job.budget
        if budget.minutes:
            budget = replace(budget, minutes=budget.minutes / (2 if given else 3))
        if given:
            aligner, aligning = CellReader.load(given), {"reader": given.fingerprint}
        else:
            # With the seed of `train facts`, the reader that checks outputs would be this one.
            aligner, aligning = train_cell_reader(train, valid, budget, job.seed + 1)
        planner, record = training.train_planner(train, valid, aligner, budget, job.seed)
        record |= {"aligning": aligning, "seconds": round(time.monotonic() - start)}
        planner.save(job.folder, record)
        unsaid = [f for f in planner.schema.fields if field_key(f) not in planner.sayable]
        return (
            f"learned to say {counted(len(planner.sayable), 'field')} from "
            f"{counted(record['plain_sentences'], 'sentence')} that their tables bear out"
            + (f", but not {some(unsaid)}" if unsaid else "")
        )

    settings = {"reader": given and given.fingerprint}
    return run_training("planner", records, out, _read, learn, settings, **options)


def _read(record: Record) -> list[Pair]:
    pairs = pairs_of(record)
    require_entities(pairs[0][0])
    return pairs
