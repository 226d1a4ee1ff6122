"""`train lm`: a language model, from texts."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import Any, Unpack

from gentool.commands.models import pretrained_checkpoint
from gentool.commands.training import Job, Options, run_training
from gentool.commands.tuning import identity, keep_shape, tuning
from gentool.lm.model import LanguageModel
from gentool.lm.training import Settings, train_model
from gentool.records import Record, counted, targets_of, text_of
from gentool.storage import open_model
from gentool.training.corpus import Corpus


def train_lm(
    records: Iterable[Record],
    out: Path | str,
    *,
    settings: Settings | None = None,
    init: Path | str | None = None,
    **options: Unpack[Options],
) -> Iterator[Record]:
    """Train, publish the model as `out`, and give back the records that were read.

    It learns each record's `target`, or else its `text`. `init` is a model to fine-tune: a folder,
    or the name of a pretrained one.
    """
    settings = settings or Settings()
    given = {name: value for name, value in asdict(settings).items() if value is not None}
    checkpoint = start = None
    if init is not None:
        keep_shape(given)
        checkpoint = pretrained_checkpoint(init)
        start = None if checkpoint else open_model(init, "lm")

    def learn(job: Job[list[str]]) -> str:
        valid = None if job.valid is None else _Texts(job.valid)
        corpus = Corpus(_Texts(job.train), valid, job.scratch)
        if checkpoint:
            record = tuning(checkpoint, job, given).on_texts(corpus)
        else:
            first = LanguageModel.load(start) if start else None
            model, record = train_model(corpus, settings, first, job.budget, job.seed)
            model.save(job.folder, record)
        return _summary(record, blank=sum(not texts for texts in job.train))

    origin = identity(checkpoint, "lm") if checkpoint else start and start.fingerprint
    return run_training("lm", records, out, _read, learn, given | {"init": origin}, **options)


class _Texts(Iterable[str]):
    def __init__(self, by_record: Iterable[list[str]]) -> None:
        self.by_record = by_record

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(self.by_record)


def _read(record: Record) -> list[str]:
    if isinstance(record.get("target"), list):
        return targets_of(record)
    text = text_of(record, "target" if "target" in record else "text")
    return [text] if text.strip() else []


def _summary(record: dict[str, Any], blank: int) -> str:
    summary = (
        f"learned from {counted(record['texts'], 'text')} in {counted(record['steps'], 'step')}"
    )
    if blank:
        summary += f"; skipped {counted(blank, 'empty text')}"
    if "valid_loss" in record:
        summary += f"; validation perplexity {math.exp(record['valid_loss']):,.1f}"
    return summary
