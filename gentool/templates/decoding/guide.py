"""Charging a search for straying from a template's wording: an edit distance, word by word."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from gentool.nn.padding import pad
from gentool.templates.vocabulary import UNKNOWN

PIN = UNKNOWN  # stands for a pinned phrase; generation has no other use for the token
NO_TOKEN = -1
NEVER = 1e4

# How firmly a gap holds to its words: it lost a neighbour; its sentence changed; nothing did.
JOINT, LOOSE, EXACT = range(3)
# The charges for each, in nats. Much higher for LOOSE, and the search says nonsense to avoid them.
DELETE, INSERT = (0.4, 2.5, NEVER), (0.0, 1.5, NEVER)
REWORD = 2.0


class Wording(NamedTuple):
    """What a template has in one gap of a plan."""

    words: tuple[int, ...] = ()
    anchor: int = NO_TOKEN  # the token that it ends the gap with
    hold: int = JOINT
    opens_with_pin: bool = False
    closes_with_pin: bool = False


Script = tuple[Wording, ...]


class Guide:
    """A cursor marks how many of its gap's words a hypothesis has matched or passed."""

    def __init__(
        self, scripts: Sequence[Script], plan_length: int, is_anchor: Tensor, free: Tensor
    ) -> None:
        """Tokens in `free` cost nothing to add or to drop, unless their gap is exact."""
        gaps = [
            gap
            for script in scripts
            for gap in (*script, *[Wording()] * (plan_length - len(script)))
        ]
        device = is_anchor.device
        self.is_anchor, self.free = is_anchor, free
        self.words = pad([(*gap.words, NO_TOKEN) for gap in gaps], device, NO_TOKEN)  # [gaps, span]
        self.places = torch.arange(self.words.shape[1], device=device)
        details = pad([gap[1:] for gap in gaps], device)  # [gaps, 4]
        self.anchors = details[:, 0]
        hold, opens, closes = details[:, 1:, None].unbind(1)

        deleting = torch.tensor(DELETE, device=device)[hold] * (self.words != NO_TOKEN)
        deleting *= (hold == EXACT) | ~torch.isin(self.words, free)
        deleting += NEVER * (self.words == PIN)
        self.passed = deleting.cumsum(1) - deleting  # the cost of deleting all before each place
        sealed = opens * (self.places == 0) + closes * (self.words == NO_TOKEN)
        has_pin = (self.words == PIN).any(1, keepdim=True)
        self.has_pins = bool(has_pin.any())
        hold = hold.clamp(min=LOOSE * has_pin)
        self.inserting = torch.tensor(INSERT, device=device)[hold] + NEVER * sealed

    def read(self, gap: Tensor, cursor: Tensor, last: Tensor) -> Tensor:
        """Each row's cursor after its `last` token."""
        cursor = cursor.masked_fill(self.is_anchor[last], 0)
        inserting = self.inserting[gap, cursor] * ~torch.isin(last, self.free)
        affordable = self._skipping(gap, cursor) <= inserting[:, None]
        matches = (self.words[gap] == last[:, None]) & (affordable | (last == PIN)[:, None])
        matches &= self.places >= cursor[:, None]
        return torch.where(matches.any(1), matches.byte().argmax(1) + 1, cursor)

    def charges(self, gap: Tensor, cursor: Tensor, n_tokens: int) -> Tensor:
        """What each next token costs, [rows, tokens]."""
        skipping = self._skipping(gap, cursor)
        words = self.inserting[gap, cursor][:, None].repeat(1, n_tokens)
        words[:, self.free] *= words[:, self.free] >= NEVER
        words.scatter_reduce_(1, self.words[gap].clamp(min=0), skipping, "amin")
        wanted = self.anchors[gap][:, None]
        reworded = (wanted != NO_TOKEN) & (wanted != torch.arange(n_tokens, device=gap.device))
        charges = torch.where(
            self.is_anchor[:n_tokens], skipping[:, -1:] + REWORD * reworded, words
        )
        return charges.masked_fill_(charges >= NEVER / 2, math.inf)

    def pin(self, scores: Tensor, gap: Tensor, cursor: Tensor, last: Tensor) -> None:
        """Allow the next pinned phrase. The model has no view on it, so it costs nothing."""
        after_pin = scores[last == PIN]
        scores[last == PIN] = after_pin - after_pin.amax(1, keepdim=True).nan_to_num(neginf=0)
        skipping = self._skipping(gap, cursor)
        out_of_reach = (self.words[gap] != PIN) | (skipping >= NEVER / 2)
        scores[:, PIN] = -skipping.masked_fill(out_of_reach, math.inf).amin(1)

    def _skipping(self, gap: Tensor, cursor: Tensor) -> Tensor:
        """The cost of moving the cursor on to each place, [rows, span]."""
        skipping = self.passed[gap] - self.passed[gap, cursor][:, None]
        return skipping.masked_fill_(self.places < cursor[:, None], math.inf)
