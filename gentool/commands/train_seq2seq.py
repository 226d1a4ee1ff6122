"""`train seq2seq`: an encoder-decoder, from sources and their targets."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any, Unpack

from gentool.commands.models import pretrained_checkpoint
from gentool.commands.training import Job, Options, run_training
from gentool.commands.tuning import identity, keep_shape, tuning
from gentool.pretrained.hub import Checkpoint
from gentool.pretrained.wording import Form, wording
from gentool.records import GentoolError, Record, counted
from gentool.seq2seq.codecs.codec import Codec, Pair
from gentool.seq2seq.codecs.kinds import codec_class, kind_of
from gentool.seq2seq.model import Seq2Seq
from gentool.seq2seq.settings import Settings, SourceKind, refuse_misplaced
from gentool.seq2seq.training import train_model
from gentool.storage import open_model
from gentool.training.corpus import Corpus


def train_seq2seq(
    records: Iterable[Record],
    out: Path | str,
    *,
    settings: Settings | None = None,
    init: Path | str | None = None,
    **options: Unpack[Options],
) -> Iterator[Record]:
    """Train, publish the model as `out`, and give back the records that were read.

    `init` is a model to fine-tune: a folder, or the name of a pretrained one.
    """
    settings = settings or Settings()
    given = {name: value for name, value in asdict(settings).items() if value is not None}
    if init is not None:
        keep_shape(given)
        if checkpoint := pretrained_checkpoint(init):
            return _tune_pretrained(records, out, checkpoint, given, **options)
    start = None if init is None else open_model(init, "seq2seq")
    kinds: list[SourceKind] = [start.config["source"]] if start else []
    kinds += [settings.source] if settings.source else []

    def read(record: Record) -> Pair[Any]:
        kinds[:] = kinds or [kind_of(record)]  # the first record decides for all
        codec = codec_class(kinds[0])
        return codec.take(record), codec.references(record)

    def learn(job: Job[Pair[Any]]) -> str:
        began = time.monotonic()
        next(iter(job.train))  # so that the kind of source is known
        refuse_misplaced(given, kinds[0])
        corpus = Corpus(job.train, job.valid, job.scratch)
        first = Seq2Seq.load(start) if start else None
        model, expert, record = train_model(kinds[0], corpus, settings, first, job.budget, job.seed)
        model.save(job.folder, expert, record | {"seconds": round(time.monotonic() - began)})
        return _summary(record)

    own = given | ({"init": start.fingerprint} if start else {})
    return run_training("seq2seq", records, out, read, learn, own, **options)


def _tune_pretrained(
    records: Iterable[Record],
    out: Path | str,
    checkpoint: Checkpoint,
    given: dict[str, Any],
    **options: Unpack[Options],
) -> Iterator[Record]:
    forms: list[Form] = []

    def read(record: Record) -> Pair[str]:
        if not forms:  # the first record decides for all
            if (kind := kind_of(record)) == "image":
                raise GentoolError(f"{checkpoint.name} reads no images; leave out --init")
            forms.append("table" if kind == "cells" else kind)
        return wording(record, forms[0]), Codec.references(record)

    def learn(job: Job[Pair[str]]) -> str:
        next(iter(job.train))  # so that the form is known
        corpus = Corpus(job.train, job.valid, job.scratch)
        return _summary(tuning(checkpoint, job, given).on_pairs(corpus, forms[0]))

    own = given | {"init": identity(checkpoint, "seq2seq")}
    return run_training("seq2seq", records, out, read, learn, own, **options)


def _summary(record: dict[str, Any]) -> str:
    summary = (
        f"learned from {counted(record['pairs'], 'pair')} in {counted(record['steps'], 'step')}"
    )
    if record["skipped"]:
        summary += f"; skipped {counted(record['skipped'], 'empty or overlong pair')}"
    if record["truncated"]:
        summary += f"; cut {counted(record['truncated'], 'source')} to fit"
    return summary
