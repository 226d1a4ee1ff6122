"""One step's gradients: over several batches and ranks, and in parts where memory runs out."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import cache, partial
from typing import Any, Generic

import torch
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from gentool.nn.device import mixed_precision
from gentool.records import GentoolError, notify
from gentool.records.errors import is_out_of_memory
from gentool.training.ranks import Ranks
from gentool.training.task import Batch

_ADVICE = "use a smaller batch with --accumulate, a smaller model, or more memory"


class _Objective(nn.Module):
    """DistributedDataParallel sees only `forward`, and a loss may call any method of the model."""

    def __init__(self, model: nn.Module, loss: Callable[[Any], Tensor]) -> None:
        super().__init__()
        # No buffers, whose exchange at each call would hang if one rank had to repeat a step.
        self.weights = nn.ParameterList(model.parameters())
        self.loss = partial(loss)  # which may be a module
        self.device = next(model.parameters()).device

    def forward(self, batch: Any) -> Tensor:
        with mixed_precision(self.device):
            return self.loss(batch)


class Gradients(Generic[Batch]):
    def __init__(self, model: nn.Module, loss: Callable[[Batch], Tensor], ranks: Ranks) -> None:
        self._objective = ranks.parallel(_Objective(model, loss))
        self._parameters = list(model.parameters())
        self._is_reducing = False
        self._notify_once = cache(notify)

    def compute(self, batches: Sequence[tuple[Batch, int | None]]) -> Tensor:
        """The mean loss of these batches, each under its seed if it has one."""
        parts = [(batch, seed, 1 / len(batches)) for batch, seed in batches]
        while True:
            try:
                losses = []
                for place, (batch, seed, weight) in enumerate(parts, 1):
                    if seed is not None:
                        torch.manual_seed(seed)
                    losses.append(self._add(batch, weight, is_last=place == len(parts)))
                return sum(losses[1:], losses[0])
            except Exception as error:
                if not is_out_of_memory(error):
                    raise
            self.clear()
            halves = [
                (half, seed if place == 0 else None, weight * share)
                for batch, seed, weight in parts
                for place, (half, share) in enumerate(halve(batch))
            ]
            if self._is_reducing or len(halves) == len(parts):
                raise GentoolError(f"out of memory in training; {_ADVICE}")
            self._notify_once("out of memory, so some batches are taken in parts")
            parts = halves

    def clear(self) -> None:
        for parameter in self._parameters:
            parameter.grad = None

    def _add(self, batch: Batch, weight: float, is_last: bool) -> Tensor:
        objective = self._objective
        parallel = objective if isinstance(objective, DistributedDataParallel) else None
        with parallel.no_sync() if parallel and not is_last else nullcontext():
            loss = objective(batch) if weight == 1 else objective(batch) * weight
            self._is_reducing = bool(parallel) and is_last  # the other ranks cannot take it back
            torch.autograd.backward(loss)
            self._is_reducing = False
        return loss.detach()


def halve(batch: Any) -> list[tuple[Any, float]]:
    """The halves of a batch, with their shares of its examples; or else the batch itself.

    A batch can be halved if it is a list of examples, or tensors that share their first axis.
    """
    sizes = _sizes(batch)
    if len(sizes) != 1 or (size := sizes.pop()) < 2:
        return [(batch, 1.0)]
    rows = slice(0, size // 2), slice(size // 2, size)
    return [(_take(batch, part), (part.stop - part.start) / size) for part in rows]


def _sizes(batch: Any) -> set[int]:
    if isinstance(batch, dict | tuple):
        parts = batch.values() if isinstance(batch, dict) else batch
        return {size for part in parts if part is not None for size in _sizes(part)}
    has_rows = isinstance(batch, list) or (isinstance(batch, Tensor) and batch.dim() > 0)
    return {len(batch) if has_rows else 0}


def _take(batch: Any, rows: slice) -> Any:
    if isinstance(batch, dict):
        return {name: _take(part, rows) for name, part in batch.items()}
    if isinstance(batch, tuple):
        return getattr(batch, "_make", tuple)(_take(part, rows) for part in batch)
    return None if batch is None else batch[rows]
