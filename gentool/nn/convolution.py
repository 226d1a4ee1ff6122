"""A small residual network that turns pictures of ink into grids of features."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn


def cell_mask(sizes: Tensor, like: Tensor, stride: int) -> Tensor:
    """[batch, 1, rows, columns] of `like`: False past each picture's height and width."""
    rows, columns = (torch.arange(side, device=like.device) * stride for side in like.shape[2:])
    return (rows[:, None] < sizes[:, 0, None, None, None]) & (
        columns < sizes[:, 1, None, None, None]
    )


def _layer(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs))


class _Stage(nn.Module):
    def __init__(self, inputs: int, outputs: int, blocks: int) -> None:
        super().__init__()
        self.halve = _layer(inputs, outputs, kernel=6 if inputs == 1 else 3, stride=2)
        self.layers = nn.ModuleList(_layer(outputs, outputs) for _ in range(2 * blocks))

    def forward(self, x: Tensor, sizes: Tensor, stride: int) -> Tensor:
        x = self.halve(x)
        # Padding is kept at zero, so that a picture reads the same in any batch.
        mask = cell_mask(sizes, x, stride).to(x.dtype)
        x = x.relu_() * mask
        for first, second in zip(self.layers[::2], self.layers[1::2], strict=True):
            x = (x + second(first(x).relu_() * mask)).relu_() * mask
        return x


class ResidualNetwork(nn.Module):
    """Each stage halves the height and the width, then has its number of `blocks`."""

    def __init__(self, channels: Sequence[int], blocks: Sequence[int]) -> None:
        super().__init__()
        self.stages = nn.ModuleList(map(_Stage, [1, *channels], channels, blocks))
        self.stride = 2 ** len(channels)

    def forward(self, pictures: Tensor, sizes: Tensor) -> Tensor:
        """[batch, 1, height, width] to [batch, channels, rows, columns]. `sizes` is [batch, 2]."""
        x = pictures[:, 0, ..., None].permute(0, 3, 1, 2)  # channels last, which is far faster
        for depth, stage in enumerate(self.stages, 1):
            x = stage(x, sizes, 2**depth)
        return x
