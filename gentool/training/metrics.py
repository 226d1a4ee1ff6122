"""One stage's lines of the metrics log."""

import math
import time
from typing import Any

import torch
from torch import Tensor

from gentool.records import Record
from gentool.training.run import Run

MOST_LINES, FEWEST_STEPS = 1000, 10  # in a stage, and between two lines


class Metrics:
    def __init__(self, run: Run, stage: int, task: str, steps: int) -> None:
        self._run, self._heading = run, {"stage": stage, "task": task, "steps": steps}
        self._every = max(FEWEST_STEPS, steps // MOST_LINES)
        self._lines: list[Record] = []
        self._losses: list[Tensor] = []  # left on their device, which may be steps behind
        self._start = time.monotonic()

    def note_step(self, step: int, loss: Tensor, learning_rate: float) -> None:
        self._losses.append(loss)
        if step % self._every == 0 or step == self._heading["steps"]:
            means = self._run.ranks.gather(torch.stack(self._losses).float().mean().item())
            self._losses = []
            self.note(step, loss=sum(means) / len(means), learning_rate=learning_rate)

    def note(self, step: int, **figures: float) -> None:
        rounded = {k: float(f"{v:.5g}") if math.isfinite(v) else None for k, v in figures.items()}
        seconds = round(time.monotonic() - self._start, 2)
        self._lines.append(self._heading | {"step": step} | rounded | {"seconds": seconds})
        self._run.log(self._lines[-1])

    @property
    def is_finite(self) -> bool:
        return not self._lines or None not in self._lines[-1].values()

    def state_dict(self) -> dict[str, Any]:
        losses, seconds = [loss.item() for loss in self._losses], time.monotonic() - self._start
        return {"lines": self._lines, "losses": losses, "seconds": seconds}

    def load_state_dict(self, state: dict[str, Any], device: torch.device) -> None:
        self._lines, self._start = state["lines"], time.monotonic() - state["seconds"]
        self._losses = list(torch.tensor(state["losses"], device=device))
        self._run.log(*self._lines)
