"""Training a language model, with settings that suit the corpus."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import torch

from gentool.lm.model import LanguageModel
from gentool.nn.device import default_device
from gentool.nn.transformer import Shape, heads_for
from gentool.text.pieces import END, START, Pieces
from gentool.text.sampling import sample
from gentool.training.budget import Budget
from gentool.training.corpus import Corpus, Group, some_groups
from gentool.training.from_tokens import fit_tokens
from gentool.training.sequences import windows

LEAST_STEPS = 300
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
    model = (init or _new_model(corpus, settings)).to(default_device())

    def groups(text: str) -> Iterator[Group]:
        return windows([START, *model.pieces.encode(text), END], model.context)

    texts, tokens = corpus.measure(groups)
    batch_tokens = settings.batch_tokens or min(max(tokens // 100, 512), 4096)
    train, valid, _ = corpus.batches(groups, some_groups(tokens, seed), batch_tokens)
    epochs = min(max(8 * math.sqrt(1e6 / tokens), 1), 20)
    record = fit_tokens(
        model,
        model.loss,
        (train, valid),
        settings,
        budget,
        seed,
        default_steps=max(round(epochs * len(train)), LEAST_STEPS),
        tuning=bool(init),
    )
    return model, {"seed": seed, "texts": texts, "batch_tokens": batch_tokens} | record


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
    width = settings.width or width
    shape = Shape(width, settings.layers or layers, heads_for(width), 4 * width)
    vocabulary = Pieces.learn(some, settings.vocabulary or pieces)
    return LanguageModel(vocabulary, shape, settings.context or CONTEXT)
