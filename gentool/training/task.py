"""What a model hands to the training loop."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import torch
from torch import Tensor, nn

Batch = TypeVar("Batch")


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
