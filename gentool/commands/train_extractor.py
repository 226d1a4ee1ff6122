"""`train extractor`: a model for `summarize-extract`, from texts and their summaries."""

import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal, Unpack

from gentool.commands.training import Job, Options, run_training
from gentool.records import GentoolError, Record, counted
from gentool.summarize.bayes import Bayes
from gentool.summarize.lessons import Labelled, Lesson, lesson_of
from gentool.training.budget import Budget


def train_extractor(
    records: Iterable[Record],
    out: Path | str,
    *,
    arch: Literal["transformer", "bayes"] = "transformer",
    encoder: str | None = None,
    width: int = 128,
    layers: int = 1,
    **options: Unpack[Options],
) -> Iterator[Record]:
    """Train, publish the model as `out`, and give back the records that were read."""
    if arch == "bayes" and encoder:
        raise GentoolError("naive Bayes has no encoder; leave out --encoder or --arch bayes")
    if arch == "bayes" and (options.get("budget") or Budget()) != Budget():
        raise GentoolError(
            "naive Bayes learns in one pass; leave out --steps, --epochs and --minutes"
        )
    if width % 8:
        raise GentoolError(f"--width is {width}; give a multiple of 8")

    def learn(job: Job[Lesson]) -> str:
        start, train = time.monotonic(), Labelled(job.train)

        def record() -> Record:
            seconds = round(time.monotonic() - start)
            return {"texts": train.used, "skipped": train.skipped, "seconds": seconds}

        if arch == "bayes":
            Bayes.learn(train).save(job.folder, record())
        else:
            from gentool.summarize.network import Size
            from gentool.summarize.training import new_extractor, teach

            size = Size(width=width, sentence_layers=layers)
            extractor = new_extractor(job.train, encoder, size, job.seed)
            valid = None if job.valid is None else Labelled(job.valid)
            figures = teach(extractor, train, valid, job.budget, job.seed, job.scratch)
            extractor.save(job.folder, record() | {"seed": job.seed} | figures)
        return f"learned from {counted(train.used, 'text')}" + (
            f"; {train.skipped:,} more were empty or shared no word with their summaries"
            if train.skipped
            else ""
        )

    settings = {"arch": arch, "encoder": encoder, "width": width, "layers": layers}
    return run_training("extractor", records, out, lesson_of, learn, settings, **options)
