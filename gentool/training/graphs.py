"""Replaying a step as a CUDA graph, since a small model leaves a GPU waiting on Python."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.utils._pytree import tree_leaves, tree_map_only

from gentool.training.gradients import Gradients
from gentool.training.ranks import Ranks
from gentool.training.task import Batch

MOST_GRAPHS = 1000


class _Graph(NamedTuple):
    kernels: torch.cuda.CUDAGraph
    inputs: list[Tensor]
    loss: Tensor


class ReplayedGradients(Gradients[Batch]):
    """A shape of batch is run as usual the first time, and is recorded the second."""

    def __init__(self, model: nn.Module, loss: Callable[[Batch], Tensor], ranks: Ranks) -> None:
        super().__init__(model, loss, ranks)
        self._graphs: dict[Hashable, _Graph] = {}
        self._seen: set[Hashable] = set()
        self._stream, self._pool = torch.cuda.Stream(), torch.cuda.graph_pool_handle()

    def clear(self) -> None:
        """The graphs add to the gradients where they lie."""
        if gradients := [each.grad for each in self._parameters if each.grad is not None]:
            torch._foreach_zero_(gradients)

    def _add(self, batch: Batch, weight: float, is_last: bool) -> Tensor:
        tensors = tree_leaves(batch)
        shape = weight, *(tensor.shape for tensor in tensors)
        if shape not in self._graphs:
            if shape not in self._seen or len(self._graphs) == MOST_GRAPHS:
                loss = self._aside(lambda: Gradients._add(self, batch, weight, is_last))
                self._seen.add(shape)
                return loss
            self._graphs[shape] = self._aside(lambda: self._record(batch, weight))
        graph = self._graphs[shape]
        torch._foreach_copy_(graph.inputs, tensors)
        graph.kernels.replay()
        return graph.loss.clone()

    def _record(self, batch: Batch, weight: float) -> _Graph:
        """Not with `torch.cuda.graph`, which empties the memory cache every time."""
        inputs, kernels = tree_map_only(Tensor, torch.clone, batch), torch.cuda.CUDAGraph()
        kernels.capture_begin(self._pool)
        try:
            loss = super()._add(inputs, weight, is_last=True)
        finally:
            kernels.capture_end()
        return _Graph(kernels, tree_leaves(inputs), loss)

    def _aside(self, work: Callable[[], Any]) -> Any:
        """Recording needs a stream of its own, on which the libraries have been set up."""
        self._stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(self._stream):
            result = work()
        torch.cuda.current_stream().wait_stream(self._stream)
        return result
