"""Training a reader on equation 7.3, from scratch or from a pretrained encoder."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from gentool.nn.device import default_device
from gentool.pretrained.encoder import Encoder, Tokenizer
from gentool.pretrained.hub import Checkpoint, distinct_arrays
from gentool.qa.examples import Example, Labelled, cropped, label_windows
from gentool.qa.lexicon import Lexicon
from gentool.qa.network import Sizes
from gentool.qa.scratch import ScratchReader
from gentool.qa.tuned import WINDOW, TunedReader
from gentool.qa.windows import Reader, T
from gentool.storage import save_model
from gentool.training.batches import by_length
from gentool.training.budget import Budget
from gentool.training.loop import Task, fit, step_seconds

MIN_STEPS = 100  # of a default budget
CROP = 64


@dataclass(frozen=True)
class Lessons:
    train: Sequence[Example]
    valid: Sequence[Example]
    budget: Budget
    seed: int
    learning_rate: float | None


@dataclass(frozen=True)
class Regime:
    batch: int
    epochs: int
    learning_rate: float
    weight_decay: float
    muon: bool
    cropped: float
    """The share of batches that are cut to CROP tokens, which fits more questions in a budget."""


FROM_SCRATCH = Regime(
    batch=64, epochs=4, learning_rate=5e-3, weight_decay=0.1, muon=True, cropped=0
)
TUNING = Regime(batch=32, epochs=2, learning_rate=2e-4, weight_decay=0.01, muon=False, cropped=0.75)
TUNED_WIDTH = 384


def train_from_scratch(lessons: Lessons, sizes: Sizes, folder: Path) -> dict[str, Any]:
    """Save a reader in `folder`, and give its training record."""
    torch.manual_seed(lessons.seed)
    contexts = list(dict.fromkeys(example.context for example in lessons.train))
    questions = (example.question for example in lessons.train)
    lexicon = Lexicon.learn(contexts, questions, sizes.vocabulary, sizes.buckets)
    reader = ScratchReader(lexicon, sizes, default_device())
    record = _fit(reader, reader.network, lessons, FROM_SCRATCH)
    reader.save(folder, {"kind": "reader", "training": record})
    return record


def tune(lessons: Lessons, checkpoint: Checkpoint, folder: Path) -> dict[str, Any]:
    """`train_from_scratch`, from a pretrained encoder. One that is a reader keeps its head."""
    torch.manual_seed(lessons.seed)
    encoder = Encoder(checkpoint, spans=True).to(default_device())
    # A wider encoder needs a lower rate: this gives BERT-base the usual 5e-5.
    scale = min((TUNED_WIDTH / encoder.network.config.hidden_size) ** 2, 1)
    regime = replace(TUNING, learning_rate=scale * TUNING.learning_rate)
    record = _fit(TunedReader(Tokenizer(checkpoint), encoder), encoder, lessons, regime)
    config = {"kind": "reader", "pretrained": checkpoint.name, "window": WINDOW, "training": record}
    save_model(folder, config, distinct_arrays(encoder.network), checkpoint.documents())
    return record


def span_loss(reader: Reader[T], batch: Sequence[Labelled[T]]) -> Tensor:
    """Equation 7.3, averaged over the batch."""
    logits = reader([each.window for each in batch])
    truth = torch.tensor([(each.start, each.end) for each in batch])
    return 2 * F.cross_entropy(logits, truth.to(logits.device, non_blocking=True))


def _fit(reader: Reader[T], model: nn.Module, lessons: Lessons, regime: Regime) -> dict[str, Any]:
    def batches(examples: Sequence[Example]) -> list[list[Labelled[T]]]:
        labelled = label_windows(reader, examples)
        return by_length(labelled, lambda each: each.window.size, regime.batch, lessons.seed)

    def loss(batch: list[Labelled[T]]) -> Tensor:
        if model.training and regime.cropped and torch.rand(()) < regime.cropped:
            slides = torch.rand(len(batch)).tolist()
            batch = [cropped(each, CROP, slide) for each, slide in zip(batch, slides, strict=True)]
        return span_loss(reader, batch)

    task = Task(
        "Learning to read",
        model,
        loss,
        batches(lessons.train),
        batches(lessons.valid),
        learning_rate=lessons.learning_rate or regime.learning_rate,
        weight_decay=regime.weight_decay,
        muon=regime.muon,
    )
    steps = lessons.budget.to_steps(
        epoch=len(task.train),
        default=max(regime.epochs * len(task.train), MIN_STEPS),
        step_seconds=lambda: step_seconds(task),
    )
    return {
        "questions": len(lessons.train),
        "unanswerable": sum(example.span is None for example in lessons.train),
        "seed": lessons.seed,
        "learning_rate": task.learning_rate,
    } | fit(task, steps, lessons.seed)
