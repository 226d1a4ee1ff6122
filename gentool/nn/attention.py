"""Dot-product attention, and the layout in which a search's hypotheses share their input's keys."""

import math

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from gentool.nn.softmax import short_softmax


def mask_bias(visible: Tensor, dtype: torch.dtype) -> Tensor:
    """What to add to attention scores: 0 where visible, and elsewhere far below any score."""
    return (~visible).to(dtype) * -1e9


def split_heads(x: Tensor, parts: int, heads: int) -> tuple[Tensor, ...]:
    """[batch, length, parts × width] as `parts` of [batch, heads, length, width / heads]."""
    return x.unflatten(2, (parts, heads, -1)).permute(2, 0, 3, 1, 4).contiguous().unbind()


def attention_weights(queries: Tensor, keys: Tensor, bias: Tensor) -> Tensor:
    """[batch, heads, queries, keys]."""
    scale = 1 / math.sqrt(queries.shape[-1])
    return short_softmax(torch.add(bias, queries @ keys.mT, alpha=scale))


def attend(queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor) -> Tensor:
    """[batch, queries, width]."""
    if queries.is_cuda:
        mixed = scaled_dot_product_attention(queries, keys, values, bias)
    else:  # the fused kernel is several times slower on a CPU
        mixed = attention_weights(queries, keys, bias) @ values
    return mixed.transpose(1, 2).flatten(2)


class Grid:
    """Where a search's rows stand, as [inputs, ranks]. The rows of an input are neighbours.

    Rows come and go at every step. Laid out so, they read their input's keys with no copying.
    """

    def __init__(self, owners: Tensor, inputs: int, kept: Tensor | None = None) -> None:
        self.owners = owners  # [rows]
        self.inputs = inputs
        self.kept = kept
        """If finished inputs were just let go: the places, in the grid before, of the rest."""
        self.rank = torch.arange(len(owners), device=owners.device)
        self.rank -= torch.searchsorted(owners, owners)
        self.ranks = int(self.rank.max()) + 1 if len(owners) else 1
        self.places = owners * self.ranks + self.rank

    @classmethod
    def first(cls, inputs: int, device: torch.device) -> "Grid":
        """One row for each input."""
        return cls(torch.arange(inputs, device=device), inputs)

    def select(self, rows: Tensor) -> "Grid":
        owners = self.owners[rows]
        live, renumbered = owners.unique_consecutive(return_inverse=True)
        if len(live) > 0.8 * self.inputs:  # too few have finished to repay copying the rest
            return Grid(owners, self.inputs)
        return Grid(renumbered, len(live), live)

    def keep(self, by_input: Tensor) -> Tensor:
        """A tensor of the grid before, [inputs, ...], less the inputs that were let go."""
        return by_input if self.kept is None else by_input.index_select(0, self.kept)

    def spread(self, by_row: Tensor) -> Tensor:
        """[rows, ...] as [inputs, ranks, ...], with zeros where there is no row."""
        if len(by_row) < (size := self.inputs * self.ranks):
            by_row = by_row.new_zeros(size, *by_row.shape[1:]).index_copy_(0, self.places, by_row)
        return by_row.unflatten(0, (self.inputs, self.ranks))

    def gather(self, spread: Tensor) -> Tensor:
        """[inputs, ranks, ...] as [rows, ...]."""
        flat = spread.flatten(0, 1)
        return flat if len(flat) == len(self.places) else flat.index_select(0, self.places)
