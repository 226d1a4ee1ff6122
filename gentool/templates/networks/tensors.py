"""Tables, plans and texts as padded tensors, and the embedding of a slot."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import torch
from torch import Tensor, nn

from gentool.nn.padding import pad
from gentool.templates.examples import Example
from gentool.templates.slots import SHAPE_BITS
from gentool.templates.vocabulary import Kind

FIELD, MEANING, SHAPE, PARENT = range(4)  # the last axis of a tensor of kinds


class Batch(NamedTuple):
    """Padding is END, in each tensor."""

    kinds: Tensor  # [batch, entries, 4]
    plans: Tensor  # [batch, plan]
    tokens: Tensor  # [batch, words]

    @classmethod
    def of(cls, examples: Sequence[Example], device: torch.device) -> "Batch":
        kinds, plans, tokens = zip(*examples, strict=True)
        return cls(pad_kinds(kinds, device), pad(plans, device), pad(tokens, device))


def pad_kinds(tables: Sequence[Sequence[Kind]], device: torch.device) -> Tensor:
    return pad([tuple(chain.from_iterable(kinds)) for kinds in tables], device).unflatten(
        1, (-1, 4)
    )


def lengths_of(ids: Tensor) -> Tensor:
    """The lengths of padded plans or texts, each of which has one END."""
    return ids.count_nonzero(1) + 1


def pick(rows: Tensor, places: Tensor) -> Tensor:
    """`rows[b, places[b, i]]`: from [batch, n, ...] and [batch, m] to [batch, m, ...]."""
    offsets = torch.arange(len(rows), device=rows.device)[:, None] * rows.shape[1]
    return (
        rows.flatten(0, 1).index_select(0, (places + offsets).flatten()).unflatten(0, places.shape)
    )


def shift_right(ids: Tensor) -> Tensor:
    """What stands before each id: END, before the first."""
    return nn.functional.pad(ids[:, :-1], (1, 0))


class KindEmbedding(nn.Module):
    def __init__(self, meanings: int, size: int) -> None:
        super().__init__()
        self.meaning = nn.Embedding(meanings, size)
        self.parent = nn.Embedding(meanings, size, padding_idx=0)
        self.shape = nn.Linear(SHAPE_BITS, size, bias=False)
        nn.init.normal_(self.meaning.weight, std=0.3)
        nn.init.zeros_(self.parent.weight)

    def forward(self, kinds: Tensor, hidden: Tensor | None = None) -> Tensor:
        """[..., 4] to [..., size]. Where `hidden`, a value looks like one that is new."""
        field, meaning, shape, parent = kinds.unbind(-1)
        if hidden is not None:
            meaning = torch.where(hidden, field, meaning)
        bits = (shape[..., None] >> torch.arange(SHAPE_BITS, device=kinds.device)) & 1
        vectors: Tensor = self.meaning(field) + self.meaning(meaning) + self.parent(parent)
        vectors = vectors + self.shape(bits.float())
        return vectors
