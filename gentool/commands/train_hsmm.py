"""`train hsmm`: a template model from tables and their texts."""

import time
from collections.abc import Iterable
from pathlib import Path

from gentool.commands.pairs import gather, pairs_of
from gentool.records import STOP, OnError, Record, counted, notify
from gentool.storage import publishing
from gentool.templates.audition import audition
from gentool.templates.networks.hsmm import Size
from gentool.templates.training import refuse_long, train_model
from gentool.training.budget import Budget


def train_hsmm(
    records: Iterable[Record],
    out: Path | str,
    *,
    valid: Iterable[Record] | None = None,
    states: int = Size.states,
    hidden: int = Size.hidden,
    top: int = 100,
    budget: Budget | None = None,
    seed: int = 0,
    on_error: OnError = STOP,
) -> list[Record]:
    """Train, publish the model as `out`, and give back the records that were read."""
    with publishing(out) as partial:
        corpus = gather(records, valid, seed, on_error, lambda r: refuse_long(pairs_of(r)))
        start = time.monotonic()
        size = Size(states, hidden)
        model, record = train_model(corpus.train, corpus.valid, size, budget or Budget(), seed)
        templates = audition(model, corpus.train, top, seed)
        model.save(partial, templates, record | {"seconds": round(time.monotonic() - start)})
    unused = record["pairs"] - record["pairs_used"]
    notify(
        f"{out}: learned {counted(len(templates), 'template')} from "
        f"{counted(record['pairs_used'], 'text')}"
        + (
            f"; {unused:,} more were set aside, as ungrammatical or unlike their tables"
            if unused
            else ""
        )
    )
    return corpus.records
