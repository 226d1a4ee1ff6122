"""Random changes to a batch of pictures of ink, so that training never sees one twice."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import avg_pool2d, grid_sample, interpolate

_WOBBLE_SPAN = 12  # pixels between independent displacements


@dataclass(frozen=True)
class Distortion:
    """The most of each change."""

    stretch: float  # as a share of a side
    slant: float  # sideways, for each unit of height
    slope: float  # upwards, for each unit of width
    wobble: float  # pixels


@torch.no_grad()
def distort(pictures: Tensor, sizes: Tensor, most: Distortion, cell: int) -> tuple[Tensor, Tensor]:
    """`pictures`, [batch, 1, height, width] from 0 to 1, and their `sizes`, [batch, 2].

    The sides of the batch that comes back are multiples of `cell`.
    """
    with torch.autocast(pictures.device.type, enabled=False):
        pictures, sizes = _warp(pictures, sizes, most, cell)
        return _reprint(pictures), sizes


def _warp(pictures: Tensor, sizes: Tensor, most: Distortion, cell: int) -> tuple[Tensor, Tensor]:
    count, _, *sides = pictures.shape
    device = pictures.device
    # One stretch for the whole batch, whose shape follows it, so that none of it is padding.
    zoom, aspect = (1 + most.stretch * (2 * torch.rand(2) - 1)).tolist()
    scales = zoom * aspect**0.5, zoom / aspect**0.5
    shape = [cell * round(side * k / cell + 0.25) for side, k in zip(sides, scales, strict=True)]
    height, width = sizes.T[..., None, None].float()  # [batch, 1, 1]
    new_height, new_width = (height * scales[0]).clamp(max=shape[0]), width * scales[1]
    new_width = new_width.clamp(max=shape[1])

    # Each picture's new box runs from -1 to 1. Shearing shrinks it, so that no ink is lost.
    slant, slope, down, right = 2 * torch.rand(4, count, 1, 1, device=device) - 1
    slant = slant * (most.slant * height / width).clamp(max=0.25)
    slope = slope * (most.slope * width / height).clamp(max=0.25)
    y = (2 * (torch.arange(shape[0], device=device)[:, None] + down) + 1) / new_height - 1
    x = (2 * (torch.arange(shape[1], device=device) + right) + 1) / new_width - 1
    x, y = x * (1 + slant.abs()) + slant * y, y * (1 + slope.abs()) + slope * x
    points = torch.stack([(x + 1) * width, (y + 1) * height], 1)  # in half pixels of the original
    if most.wobble:
        knots = torch.rand(count, 2, *(side // _WOBBLE_SPAN + 2 for side in shape), device=device)
        points += interpolate((4 * knots - 2) * most.wobble, shape, mode="bilinear")
    grid = torch.stack([points[:, 0] / sides[1], points[:, 1] / sides[0]], -1) - 1
    new_sizes = torch.cat([new_height, new_width], 1)[..., 0].ceil().long()
    return grid_sample(pictures, grid, align_corners=False), new_sizes


def _reprint(pictures: Tensor) -> Tensor:
    """Sharper or blurred, bolder or fainter, and with some grain."""
    blur, weight, gain, grain = torch.rand(4, len(pictures), 1, 1, 1, device=pictures.device)
    blurred = avg_pool2d(pictures, 3, stride=1, padding=1)
    pictures = pictures.lerp(blurred, 1.6 * blur - 1).clamp_(0, 1)
    pictures = pictures.lerp(pictures * pictures, 1.3 * weight - 0.6) * (0.9 + 0.3 * gain)
    noise = (torch.rand_like(pictures) - 0.5) * blurred.sqrt()
    return pictures.addcmul_(noise, 0.4 * grain**2).clamp_(0, 1)
