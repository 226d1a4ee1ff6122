"""Batches of like lengths, kept on disk so that memory does not grow with the corpus."""

import math
import os
import random
import tempfile
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor

from gentool.nn.padding import Arrays, collate

POOL_BYTES = 32 * 2**20  # of examples, sorted together
EXAMPLE_BYTES = 500  # what Python adds to an example's arrays


class Spool(Sequence[bytes]):
    """A list of byte strings, in a nameless file that goes with the process."""

    def __init__(self, folder: Path | None) -> None:
        self.file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
        self.ends = array("q", [0])

    def append(self, item: bytes) -> None:
        self.ends.append(self.ends[-1] + self.file.write(item))

    def __len__(self) -> int:
        return len(self.ends) - 1

    def __getitem__(self, place: int) -> bytes:  # type: ignore[override]
        start, end = self.ends[place], self.ends[place + 1]
        self.file.flush()
        return os.pread(self.file.fileno(), end - start, start)


class SpooledBatches(Sequence[dict[str, Tensor]]):
    """Examples of named arrays, as zero-padded batches of at most `budget`.

    `lengths` gives an example's sizes, the one that matters most first. A batch costs its number
    of examples times the sum of its greatest sizes.
    """

    def __init__(
        self,
        examples: Iterable[Arrays],
        lengths: Callable[[Arrays], tuple[int, ...]],
        budget: int,
        device: torch.device,
        folder: Path | None = None,
    ) -> None:
        self.spool, self.device = Spool(folder), device
        for pool in _pools(examples):
            random.Random(len(self.spool)).shuffle(pool)
            for group in _groups(pool, lengths, budget):
                self.spool.append(safetensors.torch.save(collate(group, torch.device("cpu"))))

    def __len__(self) -> int:
        return len(self.spool)

    def __getitem__(self, place: int) -> dict[str, Tensor]:  # type: ignore[override]
        batch = safetensors.torch.load(self.spool[place])
        return {name: each.to(self.device, non_blocking=True) for name, each in batch.items()}


def _pools(examples: Iterable[Arrays]) -> Iterator[list[Arrays]]:
    pool, size = [], 0
    for example in examples:
        pool.append(example)
        size += EXAMPLE_BYTES + sum(each.nbytes for each in example.values())
        if size > POOL_BYTES:
            yield pool
            pool, size = [], 0
    yield pool


def _groups(
    pool: list[Arrays], lengths: Callable[[Arrays], tuple[int, ...]], budget: int
) -> Iterator[list[Arrays]]:
    def order(example: Arrays) -> tuple[int, ...]:
        # Bands of the first size, each swept back and forth by the second, keep neighbours alike.
        first, *rest = lengths(example)
        band = first if first < 8 else int(math.log(first, 1.12)) - 10
        return band, *(size if band % 2 else -size for size in rest), first

    group: list[Arrays] = []
    longest: tuple[int, ...] = ()
    for example in sorted(pool, key=order):
        own = lengths(example)
        longest = tuple(map(max, longest, own)) if group else own
        if group and (len(group) + 1) * sum(longest) > budget:
            yield group
            group, longest = [], own
        group.append(example)
    if group:
        yield group
