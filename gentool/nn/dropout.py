"""Dropout that is cheap on a CPU, where drawing a mask costs more than a matrix product."""

from functools import cache

import torch
from torch import Tensor, nn

_OFFSETS = 2**20


class Dropout(nn.Dropout):
    """On a CPU, a mask is a slice of one long mask, from a random offset."""

    def forward(self, x: Tensor) -> Tensor:
        if not self.training or not self.p or x.device.type != "cpu":
            return super().forward(x)
        masks = _masks(self.p, x.dtype, max(_OFFSETS, 1 << x.numel().bit_length()))
        offset = int(torch.randint(_OFFSETS, ()))
        return x * masks[offset : offset + x.numel()].view(x.shape)


@cache
def _masks(p: float, dtype: torch.dtype, size: int) -> Tensor:
    noise = torch.rand(size + _OFFSETS, generator=torch.Generator().manual_seed(0))
    return ((noise >= p) / (1 - p)).to(dtype)
