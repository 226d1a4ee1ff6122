"""Ragged lists as rectangular tensors."""

from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np
import torch
from torch import Tensor

Arrays = Mapping[str, np.ndarray]


def pad(rows: Sequence[Sequence[int]], device: torch.device, fill: int = 0) -> Tensor:
    """[rows, longest row], and at least one column. Far faster than `torch.tensor` on lists."""
    lengths = np.fromiter(map(len, rows), np.int64, len(rows))
    padded = np.full((len(rows), lengths.max(initial=1)), fill, np.int64)
    filled = np.arange(padded.shape[1]) < lengths[:, None]
    padded[filled] = np.fromiter(chain.from_iterable(rows), np.int64)
    return torch.from_numpy(padded).to(device)


def collate(examples: Sequence[Arrays], device: torch.device) -> dict[str, Tensor]:
    """The examples' arrays by name, stacked, and padded with zeros along every axis."""
    batch = {}
    for name, first in examples[0].items():
        arrays = [example[name] for example in examples]
        shape = map(max, zip(*(array.shape for array in arrays), strict=True))
        padded = np.zeros((len(arrays), *shape), first.dtype)
        for place, array in enumerate(arrays):
            padded[place][tuple(slice(size) for size in array.shape)] = array
        batch[name] = torch.from_numpy(padded).to(device)
    return batch
