"""AdamW on a one-cycle schedule, for any model and any loss."""

import math
import random
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from typing import Generic, TypeVar

import torch
from torch import Tensor, nn

from gentool.nn.device import mixed_precision
from gentool.records import progress
from gentool.records.errors import GentoolError

Batch = TypeVar("Batch")

WARM_UP = 0.1
MAX_GRADIENT_NORM = 1.0


@dataclass(frozen=True)
class Task(Generic[Batch]):
    """What to learn. `loss` gives a batch's mean loss; frozen parameters stay as they are."""

    name: str
    model: nn.Module
    loss: Callable[[Batch], Tensor]
    train: Sequence[Batch]
    valid: Sequence[Batch] = ()
    learning_rate: float = 3e-3
    weight_decay: float = 0.01

    @property
    def device(self) -> torch.device:
        return next(self.model.parameters()).device


def fit(task: Task[Batch], steps: int, seed: int) -> dict[str, float]:
    """Train for `steps`, and give the figures that belong in the model's training record."""
    torch.manual_seed(seed)
    parameters = [parameter for parameter in task.model.parameters() if parameter.requires_grad]
    optimizer = torch.optim.AdamW(parameters, weight_decay=task.weight_decay, fused=True)
    task.model.train()
    with progress(task.name, steps) as advance:
        for step, batch in enumerate(islice(_epochs(task.train, seed), steps)):
            optimizer.param_groups[0]["lr"] = task.learning_rate * _one_cycle(step, steps)
            _backpropagate(task, batch)
            nn.utils.clip_grad_norm_(parameters, MAX_GRADIENT_NORM, foreach=True)
            optimizer.step()
            optimizer.zero_grad()
            advance()
    task.model.eval()
    if not all(parameter.isfinite().all() for parameter in parameters):
        raise GentoolError(f"training diverged ({task.name}); try another --seed")
    return {"steps": steps} | ({"valid_loss": round(_validate(task), 4)} if task.valid else {})


def step_seconds(task: Task[Batch]) -> float:
    """How long a step takes on this machine. The model is left as it was."""
    batches = list(islice(_epochs(task.train, seed=0), 11))
    _backpropagate(task, batches.pop())  # the first step pays for set-up
    start = time.perf_counter()
    for batch in batches:
        _backpropagate(task, batch).item()
    task.model.zero_grad()
    return (time.perf_counter() - start) / len(batches)


def _backpropagate(task: Task[Batch], batch: Batch) -> Tensor:
    with mixed_precision(task.device):
        loss = task.loss(batch)
    torch.autograd.backward(loss)
    return loss


@torch.no_grad()
def _validate(task: Task[Batch]) -> float:
    return sum(task.loss(batch).item() for batch in task.valid) / len(task.valid)


def _epochs(batches: Sequence[Batch], seed: int) -> Iterator[Batch]:
    for epoch in count():
        yield from random.Random(f"{seed}/{epoch}").sample(batches, len(batches))


def _one_cycle(step: int, steps: int) -> float:
    done = (step + 0.5) / steps
    if done < WARM_UP:
        return done / WARM_UP
    return (1 + math.cos(math.pi * (done - WARM_UP) / (1 - WARM_UP))) / 2
