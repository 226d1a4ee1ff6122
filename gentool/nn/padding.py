"""Ragged lists as rectangular tensors."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import torch
from torch import Tensor


def pad(rows: Sequence[Sequence[int]], device: torch.device, fill: int = 0) -> Tensor:
    """[rows, longest row], and at least one column. Far faster than `torch.tensor` on lists."""
    lengths = np.fromiter(map(len, rows), np.int64, len(rows))
    padded = np.full((len(rows), lengths.max(initial=1)), fill, np.int64)
    filled = np.arange(padded.shape[1]) < lengths[:, None]
    padded[filled] = np.fromiter(chain.from_iterable(rows), np.int64)
    return torch.from_numpy(padded).to(device)
