"""`train hsmm`: a template model from tables and their texts."""

import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Unpack

from gentool.commands.pairs import Pair, gather, pairs_of
from gentool.commands.training import Job, Options, run_training
from gentool.records import Record, counted
from gentool.templates.audition import audition
from gentool.templates.networks.hsmm import Size
from gentool.templates.training import refuse_long, train_model


def train_hsmm(
    records: Iterable[Record],
    out: Path | str,
    *,
    states: int = Size.states,
    hidden: int = Size.hidden,
    top: int = 100,
    **options: Unpack[Options],
) -> Iterator[Record]:
    """Train, publish the model as `out`, and give back the records that were read."""

    def read(record: Record) -> list[Pair]:
        return refuse_long(pairs_of(record))

    def learn(job: Job[list[Pair]]) -> str:
        train, valid = gather(job)
        start = time.monotonic()
        model, record = train_model(train, valid, Size(states, hidden), job.budget, job.seed)
        templates = audition(model, train, top, job.seed)
        model.save(job.folder, templates, record | {"seconds": round(time.monotonic() - start)})
        used, unused = record["pairs_used"], record["pairs"] - record["pairs_used"]
        return f"learned {counted(len(templates), 'template')} from {counted(used, 'text')}" + (
            f"; {unused:,} more were set aside, as ungrammatical or unlike their tables"
            if unused
            else ""
        )

    settings = {"states": states, "hidden": hidden, "top": top}
    return run_training("hsmm", records, out, read, learn, settings, **options)
