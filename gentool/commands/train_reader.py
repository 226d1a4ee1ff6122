"""`train reader`: a model for `qa-span`, from questions, contexts and answers."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Unpack

from gentool.commands.training import Job, Options, run_training
from gentool.qa.examples import Example, example_of, unanswerable
from gentool.qa.matching import HEADS
from gentool.qa.network import Sizes
from gentool.qa.readers import open_encoder
from gentool.qa.training import Lessons, train_from_scratch, tune
from gentool.records import GentoolError, Record, counted
from gentool.training.batches import hold_out

NEGATIVES = 0.1  # where the records have no unanswerable question of their own


def train_reader(
    records: Iterable[Record],
    out: Path | str,
    *,
    encoder: Path | str | None = None,
    negatives: float | None = None,
    width: int | None = None,
    layers: int | None = None,
    learning_rate: float | None = None,
    **options: Unpack[Options],
) -> Iterator[Record]:
    """Train, publish the reader as `out`, and give back the records that were read.

    `negatives` is the share of the questions to ask again of a context that lacks their answer.
    """
    if encoder and (width or layers):
        raise GentoolError("an --encoder has its own size; leave out --width and --layers")
    if width and width % HEADS:
        raise GentoolError(f"--width is shared among {HEADS} heads; give a multiple of {HEADS}")
    width, layers = width or Sizes.width, layers or Sizes.layers
    checkpoint = open_encoder(encoder) if encoder else None

    def learn(job: Job[Example]) -> str:
        train, valid = list(job.train), list(job.valid or ())
        if not any(example.span for example in train):
            raise GentoolError("no question has an answer; give some a 'target'")
        if job.valid is None:
            train, valid = hold_out(train, lambda example: example.context, job.seed)
        share = NEGATIVES * all(each.span for each in train) if negatives is None else negatives
        made = unanswerable(train, share, job.seed)
        lessons = Lessons(train + made, valid, job.budget, job.seed, learning_rate)
        if checkpoint:
            record = tune(lessons, checkpoint, job.folder)
        else:
            record = train_from_scratch(lessons, Sizes(width, layers, 2 * width), job.folder)
        summary = f"learned from {counted(len(train), 'question')}"
        if made:
            return f"{summary}, and {len(made):,} unanswerable ones made from them"
        return summary if record["unanswerable"] else f"{summary}, none of them unanswerable"

    settings = {
        "encoder": checkpoint and checkpoint.fingerprint,
        "negatives": negatives,
        "width": width,
        "layers": layers,
        "learning_rate": learning_rate,
    }
    return run_training("reader", records, out, example_of, learn, settings, **options)
