"""What a user may ask of any search: opening tokens, a length, and no repeated n-grams."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from gentool.nn.padding import pad
from gentool.search.beam import Stepper

FREE = -1
LEAST_FORCED = -100.0  # the score of a forced token that the model rules out


@dataclass
class Progress:
    inner: Any
    owners: Tensor  # [rows]
    said: Tensor  # [rows, tokens so far], from the start token


class Constrained:
    """Wraps a stepper. Forced tokens keep their own scores, and overrule every ban."""

    def __init__(
        self,
        stepper: Stepper[Any],
        prefixes: Sequence[Sequence[int]],
        limits: Sequence[int],
        device: torch.device,
        min_length: int = 0,
        block_ngrams: int = 0,
    ) -> None:
        self.stepper, self.min_length, self.block_ngrams = stepper, min_length, block_ngrams
        self.start_token, self.end_token = stepper.start_token, stepper.end_token
        self.prefixes = pad(prefixes, device, FREE)  # [inputs, longest prefix]
        self.limits = torch.tensor(limits, device=device)  # [inputs]
        self.free_steps = range(max(map(len, prefixes)), min(limits))

    def first_state(self, inner: Any) -> Progress:
        owners = torch.arange(len(self.limits), device=self.limits.device)
        return Progress(inner, owners, owners.new_zeros(len(owners), 0))

    def step(self, state: Progress, last: Tensor) -> tuple[Tensor, Progress]:
        scores, inner = self.stepper.step(state.inner, last)
        said = torch.cat([state.said, last[:, None]], 1)
        length = said.shape[1] - 1
        forcing = None if length in self.free_steps else self._forced(state.owners, length)
        if forcing:
            forced_scores = scores[forcing].clamp(min=LEAST_FORCED)
        if length < self.min_length:
            scores[:, self.end_token] = -math.inf
        if 0 < self.block_ngrams <= length:
            scores[repeats(said[:, 1:], self.block_ngrams)] = -math.inf
        if forcing:
            scores.index_fill_(0, forcing[0], -math.inf)[forcing] = forced_scores
        return scores, Progress(inner, state.owners, said)

    def select(self, state: Progress, rows: Tensor) -> Progress:
        return Progress(
            self.stepper.select(state.inner, rows), state.owners[rows], state.said[rows]
        )

    def _forced(self, owners: Tensor, length: int) -> tuple[Tensor, Tensor]:
        """The rows that have no choice, and their tokens."""
        tokens = torch.where(self.limits <= length, self.end_token, FREE)
        if length < self.prefixes.shape[1]:
            tokens = torch.maximum(tokens, self.prefixes[:, length])
        rows = (tokens[owners] != FREE).nonzero()[:, 0]
        return rows, tokens[owners[rows]]


def repeats(said: Tensor, n: int) -> tuple[Tensor, Tensor]:
    """Each row with each token that would complete an n-gram that the row already has."""
    grams = said.unfold(1, n, 1)  # [rows, n-grams, n]
    opening = said[:, None, said.shape[1] - n + 1 :]
    rows, places = (grams[..., :-1] == opening).all(2).nonzero(as_tuple=True)
    return rows, grams[rows, places, -1]
