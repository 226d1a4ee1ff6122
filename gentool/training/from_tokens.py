"""How a network that predicts tokens is trained, be it seq2seq or a language model."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Protocol

from torch import Tensor, nn

from gentool.training.budget import Budget
from gentool.training.loop import Task, fit, step_seconds
from gentool.training.task import Batch

LEARNING_RATE, TUNING_RATE = 5e-3, 1e-3
WEIGHT_DECAY = 0.1
PATIENCE = 6
LEAST_VALID = 16  # batches


class Choices(Protocol):
    @property
    def learning_rate(self) -> float | None: ...
    @property
    def dropout(self) -> float | None: ...


def fit_tokens(
    model: nn.Module,
    loss: Callable[[Batch], Tensor],
    batches: tuple[Sequence[Batch], Sequence[Batch]],
    choices: Choices,
    budget: Budget,
    seed: int,
    *,
    default_steps: int,
    tuning: bool,
) -> dict[str, Any]:
    """Train on the first of `batches`, validate on the second, and give the training record."""
    train, valid = batches
    rate = choices.learning_rate or (TUNING_RATE if tuning else LEARNING_RATE)
    task = Task("Training", model, loss, train, (), rate, WEIGHT_DECAY, True, PATIENCE)
    steps = budget.to_steps(
        epoch=len(train),
        default=default_steps,
        step_seconds=lambda: 1.05 * step_seconds(task),  # validation takes the rest
    )
    dropout = choose_dropout(steps / len(train)) if choices.dropout is None else choices.dropout
    for module in model.modules():
        if isinstance(module, nn.Dropout):
            module.p = dropout
    # Validation recurs, so a large set would cost more than the training.
    stride = math.ceil(len(valid) / max(LEAST_VALID, steps // 100)) or 1
    task = replace(task, valid=[valid[place] for place in range(0, len(valid), stride)])
    chosen = {"steps_in_epoch": len(train), "learning_rate": rate, "dropout": dropout}
    return chosen | fit(task, steps, seed)


def choose_dropout(epochs: float) -> float:
    """The more often training sees an example, the more it must be kept from memorising it."""
    return round(min(max(0.08 * math.log2(epochs / 2.5), 0), 0.3), 2)
