"""Which weights training keeps: a running average, at the point where it validated best."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn

AVERAGE_EVERY = 4  # steps
AVERAGED_SHARE = 0.08  # of the steps so far


class Selection:
    def __init__(self, model: nn.Module) -> None:
        self.weights = [each for each in model.state_dict().values() if each.is_floating_point()]
        self.average = [weight.clone() for weight in self.weights]
        self.best: list[Tensor] = []
        self.best_loss = math.inf
        self.best_step = 0
        self.checks_since_best = 0

    def update(self, step: int, last: bool) -> None:
        """Take the weights after `step` steps into the average."""
        if step % AVERAGE_EVERY == 0 or last:
            share = min(1.0, AVERAGE_EVERY / (AVERAGED_SHARE * step))
            torch._foreach_lerp_(self.average, self.weights, share)

    @contextmanager
    def averaged(self) -> Iterator[None]:
        """For a while, the model has the average weights."""
        own = [weight.clone() for weight in self.weights]
        torch._foreach_copy_(self.weights, self.average)
        try:
            yield
        finally:
            torch._foreach_copy_(self.weights, own)

    def judge(self, step: int, loss: float) -> None:
        """Note the validation loss of the average."""
        self.checks_since_best += 1
        if loss < self.best_loss:
            self.best = [weight.clone() for weight in self.average]
            self.best_loss, self.best_step, self.checks_since_best = loss, step, 0

    def adopt(self) -> None:
        torch._foreach_copy_(self.weights, self.best or self.average)

    def state_dict(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "weights"}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        device = self.weights[0].device
        self.average = [weight.to(device) for weight in self.average]
        self.best = [weight.to(device) for weight in self.best]
