"""Training a language model, with settings that suit the corpus."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import torch
from torch import nn

from gentool.lm.model import LanguageModel
from gentool.nn.device import default_device
from gentool.nn.transformer import Shape
from gentool.records import GentoolError
from gentool.text.pieces import END, START, Pieces
from gentool.text.sampling import sample
from gentool.training.budget import Budget
from gentool.training.loop import Task, fit, step_seconds
from gentool.training.sequences import Corpus, Group, windows

LEARNING_RATE, TUNING_RATE = 5e-3, 1e-3
WEIGHT_DECAY, PATIENCE, LEAST_STEPS = 0.1, 6, 300
CONTEXT = 256
SMALL, LARGE = 200_000, 100_000_000  # characters


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Whatever is None is chosen to suit the corpus and the budget."""

    width: int | None = None
    layers: int | None = None
    vocabulary: int | None = None
    context: int | None = None
    batch_tokens: int | None = None
    learning_rate: float | None = None
    dropout: float | None = None


def train_model(
    corpus: Corpus[str], settings: Settings, init: LanguageModel | None, budget: Budget, seed: int
) -> tuple[LanguageModel, dict[str, Any]]:
    """The model, and its training record."""
    torch.manual_seed(seed)
    device = default_device()
    model = (init or _new_model(corpus, settings)).to(device)

    def groups(text: str) -> Iterator[Group]:
        return windows([START, *model.pieces.encode(text), END], model.context)

    texts, tokens = corpus.measure(groups)
    batch_tokens = settings.batch_tokens or min(max(tokens // 100, 512), 4096)
    train, valid = corpus.batches(groups, tokens, batch_tokens, device, seed)
    rate = settings.learning_rate or (TUNING_RATE if init else LEARNING_RATE)
    task = Task(
        "Training",
        model,
        model.loss,
        train,
        valid,
        rate,
        WEIGHT_DECAY,
        muon=True,
        patience=PATIENCE,
    )
    epochs = min(max(8 * math.sqrt(1e6 / tokens), 1), 20)
    steps = budget.to_steps(
        epoch=len(train),
        default=max(round(epochs * len(train)), LEAST_STEPS),
        step_seconds=lambda: step_seconds(task),
    )
    dropout = settings.dropout
    if dropout is None:  # more passes need more of it
        dropout = round(min(max(0.08 * math.log2(steps / len(train) / 2), 0), 0.3), 2)
    for module in model.modules():
        if isinstance(module, nn.Dropout):
            module.p = dropout

    record = {"seed": seed, "texts": texts, "steps_in_epoch": len(train)}
    chosen = {"batch_tokens": batch_tokens, "learning_rate": rate, "dropout": dropout}
    return model, record | chosen | fit(task, steps, seed)


def _new_model(corpus: Corpus[str], settings: Settings) -> LanguageModel:
    some, stride = sample(corpus.train, len)
    characters = stride * sum(map(len, some))
    width, layers, pieces = (
        (128, 2, 2000)
        if characters < SMALL
        else (256, 4, 4000)
        if characters < LARGE
        else (512, 8, 16000)
    )
    if (width := settings.width or width) % 16:
        raise GentoolError(
            f"a --width of {width} does not divide among heads; give a multiple of 16"
        )
    shape = Shape(width, settings.layers or layers, 4 if width < 512 else 8, 4 * width)
    vocabulary = Pieces.learn(some, settings.vocabulary or pieces)
    return LanguageModel(vocabulary, shape, settings.context or CONTEXT)
