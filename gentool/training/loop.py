"""Training on a one-cycle schedule, for any model and any loss, on any number of ranks."""

import math
import random
import time
from collections.abc import Iterator
from itertools import count, islice
from typing import Any, Generic

import torch
from torch import Tensor, nn

from gentool.nn.device import mixed_precision
from gentool.records import GentoolError, content_seed, notify, progress
from gentool.records.signals import deferred_signals
from gentool.training.checkpoint import pack, random_state, set_random_state, unpack
from gentool.training.gradients import Gradients
from gentool.training.metrics import Metrics
from gentool.training.optimizer import make_optimizers
from gentool.training.run import Run, current_run
from gentool.training.selection import Selection
from gentool.training.task import Batch, Task

__all__ = ["Task", "fit", "step_seconds"]

WARM_UP = 0.1
MAX_GRADIENT_NORM = 1.0
CHECKS = 20  # validations in a run that has patience


def fit(task: Task[Batch], steps: int, seed: int) -> dict[str, float]:
    """Train for `steps`, and give the figures that belong in the model's training record.

    Within `train`, each call is a stage that saves checkpoints and goes on from its last one.
    """
    run = current_run()
    stage = _Stage(task, steps, seed, run)
    if saved := run.load(stage.number):
        stage.load_state_dict(unpack(saved))
    if not stage.result:
        if saved:
            notify(f"resuming at step {stage.step:,} of {steps:,} ({task.name})")
        with deferred_signals() as signals:
            stage.train(signals)
    task.model.eval()
    return stage.result


def step_seconds(task: Task[Batch]) -> float:
    """How long one batch's step takes on this machine. The model is left as it was."""
    weights = {name: weight.clone() for name, weight in task.model.state_dict().items()}
    randomness, times = random_state(task.device), []
    stage = _Stage(task, 21, seed=0, run=Run())
    for loss in stage.take_steps():
        loss.item()
        times.append(time.perf_counter())
    task.model.load_state_dict(weights)
    set_random_state(randomness, task.device)
    return (times[-1] - times[5]) / len(times[6:])  # the first steps pay for set-up


class _Stage(Generic[Batch]):
    def __init__(self, task: Task[Batch], steps: int, seed: int, run: Run) -> None:
        torch.manual_seed(seed)
        self.task, self.steps, self.seed, self.run = task, steps, seed, run
        self.number, self.step = next(run.stages), 0
        self.result: dict[str, float] = {}  # once finished
        self.parameters = [each for each in task.model.parameters() if each.requires_grad]
        self.optimizers = make_optimizers(task.model, task.weight_decay, task.muon)
        self.selection = Selection(task.model) if task.patience else None
        self.metrics = Metrics(run, self.number, task.name, steps)

    def train(self, signals: list[int]) -> None:
        """To the end, or until some rank has had a signal."""
        with progress(self.task.name, self.steps) as advance:
            advance(self.step)
            for loss in self.take_steps():
                advance()
                self.metrics.note_step(self.step, loss, self.learning_rate)
                if not self.metrics.is_finite:
                    self._refuse_divergence()
                if self._is_out_of_patience():
                    break
                if received := int(max(self.run.ranks.gather(signals[0] if signals else 0))):
                    signals.append(received)
                    self._save()
                    notify(f"stopped at step {self.step:,}; run the same line again to resume")
                    return
                if self.run.is_save_due:
                    self._save()
        self.result = self._finish()
        self._save()

    def take_steps(self) -> Iterator[Tensor]:
        """The loss of each remaining step. The ranks deal a step's batches between them."""
        ranks, width = self.run.ranks, self.run.accumulate
        gradients = Gradients(self.task.model, self.task.loss, ranks)
        order = islice(_epochs(len(self.task.train), self.seed), self.step * width, None)
        self.task.model.train()
        while self.step < self.steps:
            self.step += 1
            own = list(enumerate(islice(order, width)))[ranks.rank :: ranks.count]
            loss = gradients.compute([(self.task.train[n], self._seed(slot)) for slot, n in own])
            nn.utils.clip_grad_norm_(self.parameters, MAX_GRADIENT_NORM, foreach=True)
            for optimizer in self.optimizers:
                optimizer.param_groups[0]["lr"] = self.learning_rate
                optimizer.step()
            gradients.clear()
            yield loss

    @property
    def learning_rate(self) -> float:
        return self.task.learning_rate * _one_cycle(self.step - 1, self.steps)

    def _seed(self, slot: int) -> int | None:
        """With several batches a step, each has the same dropout whichever rank takes it."""
        return content_seed(self.seed, self.step, slot) if self.run.accumulate > 1 else None

    def _is_out_of_patience(self) -> bool:
        if not self.selection:
            return False
        self.selection.update(self.step, last=self.step == self.steps)
        if self.task.valid and (self.steps - self.step) % max(self.steps // CHECKS, 25) == 0:
            with self.selection.averaged(), mixed_precision(self.task.device):
                self.selection.judge(self.step, self._validate())
            self.task.model.train()
        return self.selection.checks_since_best == self.task.patience

    def _finish(self) -> dict[str, float]:
        result: dict[str, float] = {"steps": self.step}
        if self.selection:
            self.selection.adopt()
        self._refuse_divergence()
        if self.run.accumulate > 1:
            torch.manual_seed(self.seed)  # the ranks' random states have parted
        if self.selection and self.selection.best:
            best = self.selection
            return result | {"best_step": best.best_step, "valid_loss": round(best.best_loss, 4)}
        return result | ({"valid_loss": round(self._validate(), 4)} if self.task.valid else {})

    def _refuse_divergence(self) -> None:
        if not all(parameter.isfinite().all() for parameter in self.parameters):
            raise GentoolError(f"training diverged ({self.task.name}); try another --seed")

    @torch.no_grad()
    def _validate(self) -> float:
        task, ranks = self.task, self.run.ranks
        task.model.eval()
        own = range(ranks.rank, len(task.valid), ranks.count)
        loss = sum(ranks.gather(sum(task.loss(task.valid[n]).item() for n in own)))
        self.metrics.note(self.step, valid_loss=loss / len(task.valid))
        return loss / len(task.valid)

    def _save(self) -> None:
        self.run.save(self.number, lambda: pack(self.state_dict()))

    def state_dict(self) -> dict[str, Any]:
        """The step fixes the schedule and the place in the data."""
        state = {
            "step": self.step,
            "result": self.result,
            "model": self.task.model.state_dict(),
            "random": random_state(self.task.device),
            "metrics": self.metrics.state_dict(),
        }
        if not self.result:
            state["optimizers"] = [
                [*each.state_dict()["state"].items()] for each in self.optimizers
            ]
            state["selection"] = self.selection.state_dict() if self.selection else None
        return state

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.step, self.result = state["step"], state["result"]
        try:
            self.task.model.load_state_dict(state["model"])
        except RuntimeError as error:
            raise GentoolError("the checkpoint does not fit the model; give --restart") from error
        set_random_state(state["random"], self.task.device)
        self.metrics.load_state_dict(state["metrics"], self.task.device)
        if not self.result:
            for optimizer, moments in zip(self.optimizers, state["optimizers"], strict=True):
                optimizer.load_state_dict(optimizer.state_dict() | {"state": dict(moments)})
            if self.selection:
                self.selection.load_state_dict(state["selection"])


def _epochs(batches: int, seed: int) -> Iterator[int]:
    for epoch in count():
        yield from random.Random(f"{seed}/{epoch}").sample(range(batches), batches)


def _one_cycle(step: int, steps: int) -> float:
    done = (step + 0.5) / steps
    if done < WARM_UP:
        return done / WARM_UP
    return (1 + math.cos(math.pi * (done - WARM_UP) / (1 - WARM_UP))) / 2
