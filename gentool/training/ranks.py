"""The processes that train one model together. Without torchrun there is one."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from torch import nn

T = TypeVar("T")


class Ranks:
    """A process on its own. Under torchrun, every rank must make the same calls in turn."""

    rank, count = 0, 1

    def share(self, compute: Callable[[], T]) -> T:
        """What `compute` gives on the first rank, which alone calls it."""
        return compute()

    def gather(self, value: float) -> list[float]:
        return [value]

    def parallel(self, module: "nn.Module") -> "nn.Module":
        """The module, with gradients averaged over the ranks."""
        return module


def rank_count() -> int:
    return int(os.environ.get("WORLD_SIZE", 1))


@contextmanager
def join_ranks() -> Iterator[Ranks]:
    if rank_count() == 1:
        yield Ranks()
        return
    from gentool.training.distributed import process_group

    with process_group() as ranks:
        yield ranks
