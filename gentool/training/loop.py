"""Training on a one-cycle schedule, for any model and any loss."""

import math
import random
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from typing import Generic, TypeVar

import torch
from torch import Tensor, nn
from torch.optim import Optimizer

from gentool.nn.device import mixed_precision
from gentool.records import progress
from gentool.records.errors import GentoolError
from gentool.training.optimizer import make_optimizers
from gentool.training.selection import Selection

Batch = TypeVar("Batch")

WARM_UP = 0.1
MAX_GRADIENT_NORM = 1.0
CHECKS = 20  # validations in a run that has patience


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
    muon: bool = False
    """Update hidden matrices with Muon: a dearer step, but far fewer of them from scratch."""
    patience: int | None = None
    """Keep the average of recent weights that validates best; stop after this many worse checks."""

    @property
    def device(self) -> torch.device:
        return next(self.model.parameters()).device


def fit(task: Task[Batch], steps: int, seed: int) -> dict[str, float]:
    """Train for `steps`, and give the figures that belong in the model's training record."""
    torch.manual_seed(seed)
    parameters = [parameter for parameter in task.model.parameters() if parameter.requires_grad]
    optimizers = make_optimizers(task.model, task.weight_decay, task.muon)
    selection = Selection(task.model) if task.patience else None
    task.model.train()
    with progress(task.name, steps) as advance:
        for step, batch in enumerate(islice(_epochs(task.train, seed), steps), 1):
            _backpropagate(task, batch)
            _update(parameters, optimizers, task.learning_rate * _one_cycle(step - 1, steps))
            advance()
            if not selection:
                continue
            selection.update(step, last=step == steps)
            if task.valid and (steps - step) % max(steps // CHECKS, 25) == 0:
                with selection.averaged(), mixed_precision(task.device):
                    selection.judge(step, _validate(task))
                task.model.train()
                if selection.checks_since_best == task.patience:
                    break
    task.model.eval()
    if selection:
        selection.adopt()
    if not all(parameter.isfinite().all() for parameter in parameters):
        raise GentoolError(f"training diverged ({task.name}); try another --seed")
    if selection and selection.best:
        best = {"best_step": selection.best_step, "valid_loss": round(selection.best_loss, 4)}
        return {"steps": step} | best
    return {"steps": steps} | ({"valid_loss": round(_validate(task), 4)} if task.valid else {})


def step_seconds(task: Task[Batch]) -> float:
    """How long a step takes on this machine. The model is left as it was."""
    saved = {name: weight.clone() for name, weight in task.model.state_dict().items()}
    parameters = [parameter for parameter in task.model.parameters() if parameter.requires_grad]
    optimizers = make_optimizers(task.model, task.weight_decay, task.muon)
    times = []
    for batch in islice(_epochs(task.train, seed=0), 21):
        loss = _backpropagate(task, batch)
        _update(parameters, optimizers, rate=0.0)
        loss.item()
        times.append(time.perf_counter())
    task.model.load_state_dict(saved)
    return (times[-1] - times[5]) / len(times[6:])  # the first steps pay for set-up


def _update(parameters: list[nn.Parameter], optimizers: list[Optimizer], rate: float) -> None:
    nn.utils.clip_grad_norm_(parameters, MAX_GRADIENT_NORM, foreach=True)
    for optimizer in optimizers:
        optimizer.param_groups[0]["lr"] = rate
        optimizer.step()
        optimizer.zero_grad()


def _backpropagate(task: Task[Batch], batch: Batch) -> Tensor:
    with mixed_precision(task.device):
        loss = task.loss(batch)
    torch.autograd.backward(loss)
    return loss


@torch.no_grad()
def _validate(task: Task[Batch]) -> float:
    task.model.eval()
    return sum(task.loss(batch).item() for batch in task.valid) / len(task.valid)


def _epochs(batches: Sequence[Batch], seed: int) -> Iterator[Batch]:
    for epoch in count():
        order = random.Random(f"{seed}/{epoch}").sample(range(len(batches)), len(batches))
        yield from (batches[place] for place in order)


def _one_cycle(step: int, steps: int) -> float:
    done = (step + 0.5) / steps
    if done < WARM_UP:
        return done / WARM_UP
    return (1 + math.cos(math.pi * (done - WARM_UP) / (1 - WARM_UP))) / 2
