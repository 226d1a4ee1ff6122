"""Teaching the Transformer extractor the oracle's labels."""

import random
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import safetensors.numpy
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from gentool.nn.device import default_device
from gentool.pretrained.hub import open_checkpoint
from gentool.summarize.extractor import Extractor
from gentool.summarize.lessons import Labelled, Lesson
from gentool.summarize.network import Size
from gentool.summarize.vocabularies import Borrowed, Learned
from gentool.summarize.windows import Window, join
from gentool.training.batches import hold_out
from gentool.training.budget import Budget
from gentool.training.loop import Task, fit, step_seconds
from gentool.training.spool import Spool

BATCH = 16  # windows
EPOCHS, MIN_STEPS = 3, 200
LEARNING_RATE, WEIGHT_DECAY = 2e-3, 0.1
WANTED_WEIGHT = 3  # of the second output's loss, beside the first's
PATIENCE = 6


def new_extractor(
    lessons: Iterable[Lesson], encoder: str | None, size: Size, seed: int
) -> Extractor:
    device = default_device()
    vocabulary = (
        Borrowed(open_checkpoint(encoder), device)
        if encoder
        else Learned.learn(each for lesson in lessons for each in lesson.document.sentences)
    )
    torch.manual_seed(seed)
    return Extractor(size, vocabulary, vocabulary.network(size).to(device))


def teach(
    extractor: Extractor,
    train: Labelled,
    valid: Labelled | None,
    budget: Budget,
    seed: int,
    scratch: Path,
) -> dict[str, float]:
    """Train in place, and give the figures for the model's training record."""
    spool = Spool(scratch)
    learned = list(_spooled(extractor, train, spool))
    if valid is None:
        learned, held = hold_out(learned, lambda places: places, seed)
    else:
        held = list(_spooled(extractor, valid, spool))

    def loss(windows: list[Window]) -> Tensor:
        batch = join(windows)
        logits = extractor.network(batch)
        labels = torch.from_numpy(batch["labels"]).to(logits.device, non_blocking=True)
        chosen, wanted = binary_cross_entropy_with_logits(logits, labels, reduction="none").mean(0)
        return chosen + WANTED_WEIGHT * wanted

    task = Task(
        "Learning to choose sentences",
        extractor.network,
        loss,
        _Batches(spool, learned, seed),
        _Batches(spool, held, seed),
        learning_rate=LEARNING_RATE,
        weight_decay=WEIGHT_DECAY,
        muon=True,
        patience=PATIENCE,
    )
    steps = budget.to_steps(
        epoch=len(task.train),
        default=max(EPOCHS * len(task.train), MIN_STEPS),
        step_seconds=lambda: step_seconds(task),
    )
    return fit(task, steps, seed)


def _spooled(extractor: Extractor, labelled: Labelled, spool: Spool) -> Iterator[range]:
    """Put each document's labelled windows in the spool, and give their places there."""
    for document, oracle in labelled:
        chosen = np.isin(np.arange(len(document)), oracle.chosen)
        labels = np.column_stack([chosen, oracle.precisions]).astype(np.float32)
        first = len(spool)
        for window in extractor.windows(document):
            spool.append(safetensors.numpy.save(window | {"labels": labels[window["sentences"]]}))
        yield range(first, len(spool))


class _Batches(Sequence[list[Window]]):
    """The windows of some documents, shuffled, and read from disk as they are needed."""

    def __init__(self, spool: Spool, documents: list[range], seed: int) -> None:
        self.spool, self.places = spool, [place for places in documents for place in places]
        random.Random(seed).shuffle(self.places)

    def __len__(self) -> int:
        return -(-len(self.places) // BATCH)

    def __getitem__(self, number: int) -> list[Window]:  # type: ignore[override]
        start = range(0, len(self.places), BATCH)[number]
        return [safetensors.numpy.load(self.spool[n]) for n in self.places[start : start + BATCH]]
