"""The ranks of torchrun. Gradients on GPUs go over NCCL, and all else over gloo."""

import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import torch
from torch import distributed, nn
from torch.nn.parallel import DistributedDataParallel

from gentool.nn.device import default_device
from gentool.records import GentoolError
from gentool.records.messages import logger
from gentool.training.ranks import Ranks

T = TypeVar("T")

_LOST_PEER = re.compile(r"(closed|reset) by peer|Broken pipe|Timed out waiting")


class TorchRanks(Ranks):
    def __init__(self) -> None:
        self.rank, self.count = distributed.get_rank(), distributed.get_world_size()

    def share(self, compute: Callable[[], T]) -> T:
        box: list[Any] = [compute() if self.rank == 0 else None]
        distributed.broadcast_object_list(box, device=torch.device("cpu"))
        return box[0]

    def gather(self, value: float) -> list[float]:
        values = torch.zeros(self.count, dtype=torch.float64)
        values[self.rank] = value
        distributed.all_reduce(values)
        return values.tolist()

    def parallel(self, module: nn.Module) -> nn.Module:
        # A loss may leave parameters out: a stage's, or those that a batch has no use for.
        return DistributedDataParallel(module, find_unused_parameters=True)


@contextmanager
def process_group() -> Iterator[Ranks]:
    on_gpu = default_device().type == "cuda"
    distributed.init_process_group("cpu:gloo,cuda:nccl" if on_gpu else "gloo")
    ranks, level = TorchRanks(), logger.level
    if ranks.rank:
        logger.setLevel(logging.ERROR)  # the first rank speaks for all
    try:
        yield ranks
    except RuntimeError as error:
        if not _LOST_PEER.search(str(error)):
            raise
        raise GentoolError(
            f"rank {ranks.rank} lost another rank; see why that one stopped, "
            "then run the same line again"
        ) from error
    finally:
        logger.setLevel(level)
    # Not after a fault, when NCCL could wait here for a rank that is gone.
    distributed.destroy_process_group()
