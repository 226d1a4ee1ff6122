"""The planner p(plan | table): an LSTM that points at the slot, or the stop, that comes next."""

import torch
from torch import Tensor, nn

from gentool.templates.networks.hsmm import FORBIDDEN, VALUE_DROPOUT
from gentool.templates.networks.tensors import (
    MEANING,
    Batch,
    KindEmbedding,
    lengths_of,
    pick,
    shift_right,
)
from gentool.templates.vocabulary import FIRST_SLOT


class Planner(nn.Module):
    def __init__(self, meanings: int, width: int, dropout: float) -> None:
        super().__init__()
        self.kind = KindEmbedding(meanings, width)
        self.dropout = nn.Dropout(dropout)
        self.history = nn.LSTM(2 * width, width, batch_first=True)
        self.point = nn.Linear(width, 2 * width)  # at a slot that is unsaid, and at one that is not

    def forward(self, batch: Batch) -> Tensor:
        """The log-probability of each plan, [batch]."""
        hidden = torch.rand_like(batch.kinds[..., 0], dtype=torch.float) < VALUE_DROPOUT
        entries = self.kind(batch.kinds, hidden & self.training)  # [batch, entries, width]
        chosen = nn.functional.one_hot(batch.plans, entries.shape[1])  # [batch, plan, entries]
        slots = real_slots(batch.kinds)
        unsaid = slots[:, None] & (chosen.cumsum(1) == chosen)
        states, _ = self.history(self.inputs(entries, shift_right(batch.plans), unsaid))
        scores = self.choose(states, entries, slots, unsaid).gather(2, batch.plans[..., None])
        places = torch.arange(batch.plans.shape[1], device=scores.device)
        return (scores[..., 0] * (places < lengths_of(batch.plans)[:, None])).sum(1)

    def inputs(self, entries: Tensor, last: Tensor, unsaid: Tensor) -> Tensor:
        """The last entry, and what is still to be said, [batch, steps, 2 * width]."""
        inputs: Tensor = self.dropout(
            torch.cat([pick(entries, last), unsaid.float() @ entries / 2], -1)
        )
        return inputs

    def choose(self, states: Tensor, entries: Tensor, slots: Tensor, unsaid: Tensor) -> Tensor:
        """Log-probabilities of the next entry, [batch, steps, entries]."""
        pointers = self.point(self.dropout(states)).unflatten(-1, (2, -1)).flatten(1, 2)
        fresh, again = (pointers @ entries.mT).float().unflatten(1, (-1, 2)).unbind(2)
        is_padding = ~slots & (torch.arange(slots.shape[1], device=slots.device) >= FIRST_SLOT)
        return (torch.where(unsaid, fresh, again) + FORBIDDEN * is_padding[:, None]).log_softmax(-1)


def real_slots(kinds: Tensor) -> Tensor:
    """Which entries are neither stops nor padding, [batch, entries]."""
    return kinds[..., MEANING] >= FIRST_SLOT
