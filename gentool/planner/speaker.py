"""The network that says a sentence's cells in order, with words between them."""

from collections.abc import Sequence

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from gentool.nn.dropout import Dropout
from gentool.nn.padding import Arrays, pad
from gentool.planner.features import Features, Situation, multi_hot
from gentool.planner.tokens import END, UNSUPPORTED, Token

PLAIN = ("plain", "yes")
"""Marks the sentences that claim nothing more than their cells. The rest only teach fluency."""


class Speaker(nn.Module):
    """An LSTM that is shown, at each token, the cell just said and those still to come."""

    says_cell: Tensor  # [token]

    def __init__(self, features: Features, tokens: Sequence[Token], width: int) -> None:
        super().__init__()
        self.features, self.tokens = features, tokens
        self.ids = {token: index for index, token in enumerate(tokens)}
        says_cell = torch.tensor([token.says_cell for token in tokens])
        self.register_buffer("says_cell", says_cell, persistent=False)
        inner = width // 2
        self.forget, self.dropout = Dropout(0.1), Dropout(0.3)
        self.whole = nn.Linear(len(features), inner)
        self.point = nn.Linear(len(features), inner)
        self.ahead = nn.GRU(inner, inner, batch_first=True)
        self.embed = nn.Embedding(len(tokens), inner)
        self.lstm = nn.LSTM(2 * inner, width, batch_first=True)
        self.merge = nn.Linear(width + inner, inner)
        self.bias = nn.Parameter(torch.zeros(len(tokens)))
        nn.init.normal_(self.embed.weight, std=inner**-0.5)

    def arrays(self, situation: Situation, plain: bool = True) -> Arrays:
        """A sentence's points run backwards, so that each is found by the count of cells left."""
        points = [self.features.ids(bag) for bag in reversed(situation.points)]
        width = max(map(len, points)) + 1
        return {
            "whole": np.array([0, *self.features.ids(situation.whole + [PLAIN] * plain)], np.int32),
            "points": np.array([bag + [0] * (width - len(bag)) for bag in points], np.int32),
        }

    def example(self, situation: Situation, tokens: Sequence[Token], plain: bool) -> Arrays:
        ids = [self.ids.get(token, self.ids[UNSUPPORTED]) for token in (END, *tokens, END)]
        said = np.cumsum([False, *(token.says_cell for token in tokens)])
        return {
            **self.arrays(situation, plain),
            "tokens": np.array(ids),
            "left": said[-1] - said,
            "weights": np.full(len(said), 1.0 if plain else 0.5, np.float32),
        }

    def encode(self, batch: dict[str, Tensor]) -> Tensor:
        """[sentence, cells left, inner]."""
        size = len(self.features)
        points = self.point(self.forget(multi_hot(batch["points"], size)))
        whole = self.whole(self.dropout(multi_hot(batch["whole"], size)))
        encoded: Tensor = points + self.ahead(points)[0] + whole[:, None] / 3
        return encoded

    def inputs(self, last: Tensor, points: Tensor) -> Tensor:
        words = self.embed(last) * self.embed.embedding_dim**0.5
        return torch.cat([words, points.to(words.dtype)], -1)

    def scores(self, states: Tensor, points: Tensor) -> Tensor:
        merged = self.merge(self.dropout(torch.cat([states, points.to(states.dtype)], -1)))
        return F.linear(self.dropout(F.gelu(merged)), self.embed.weight, self.bias).float()

    def cells_left(self, tokens: Tensor) -> Tensor:
        """[sentence, token]: how many cells each token and those after it say."""
        return self.says_cell[tokens].flip(1).cumsum(1).flip(1)

    def loss(self, batch: dict[str, Tensor]) -> Tensor:
        losses = self._losses(self.encode(batch), batch["tokens"])
        return (losses * batch["weights"]).sum() / batch["weights"].sum()

    def log_probabilities(self, points: Tensor, sentences: Sequence[Sequence[int]]) -> Tensor:
        """[sentence], for token ids that finish with END."""
        end = self.ids[END]
        tokens = pad([[end, *sentence] for sentence in sentences], points.device, end)
        real = F.pad(tokens[:, 1:-1] != end, (1, 0), value=True)
        return -(self._losses(points, tokens) * real).sum(1)

    def _losses(self, points: Tensor, tokens: Tensor) -> Tensor:
        """[sentence, token] after the opening END."""
        points = points.take_along_dim(self.cells_left(tokens[:, 1:])[..., None], 1)
        states, _ = self.lstm(self.dropout(self.inputs(tokens[:, :-1], points)))
        scores = self.scores(states, points).log_softmax(2)
        return -scores.gather(2, tokens[:, 1:, None])[..., 0]
