"""What generation may say, as scores to add. This is what keeps a text to its table."""

import math
from collections.abc import Collection, Sequence

import numpy as np
import torch
from torch import Tensor

from gentool.templates.decoding.guide import PIN
from gentool.templates.networks.tensors import FIELD, MEANING, shift_right
from gentool.templates.vocabulary import Vocabulary

WORD_BONUS = 0.3  # likelihood alone favours texts that are too curt
AWKWARD = 5.0  # the charge for neighbours that writers avoid: more than leaving a template costs
UNHEARD_OF = 20.0  # for two plain words that no writer put together: only a template's are worth it


class Permissions:
    def __init__(self, vocabulary: Vocabulary, device: torch.device) -> None:
        self.n_tokens = len(vocabulary.spellings)
        meanings, tokens = vocabulary.meanings, vocabulary.tokens[: self.n_tokens]

        def table(rows: Sequence[Collection[int]], inside: float, outside: float) -> Tensor:
            scores = np.full((len(rows), self.n_tokens), outside, np.float32)
            for row, listed in zip(scores, rows, strict=True):
                row[list(listed)] = inside
            return torch.from_numpy(scores).to(device)

        # [meanings, tokens]
        self.leading = table(vocabulary.leading, WORD_BONUS, -math.inf)
        self.trailing = table(vocabulary.trailing, WORD_BONUS, -math.inf)
        self.anchors = table([meaning.anchors for meaning in meanings], 0, -math.inf)
        self.before = table([meaning.not_before for meaning in meanings], -AWKWARD, 0)
        self.after = table([meaning.not_after for meaning in meanings], -AWKWARD, 0)

        is_value = torch.tensor([bool(token.key) for token in tokens], device=device)
        unseen = table(vocabulary.followers or [range(self.n_tokens)] * self.n_tokens, 0, -1)
        self.pairs = unseen * torch.where(is_value[:, None] | is_value, AWKWARD, UNHEARD_OF)
        self.pairs[PIN] = 0
        # Whether a value takes an article depends on the value, so a template has little say in it.
        articles = [token for token in vocabulary.neutral if tokens[token].text == "the"]
        self.articles = torch.tensor(articles, dtype=torch.long, device=device)

    def __call__(self, planned: Tensor) -> Tensor:
        """For the gap before each entry of some plans, [plans, plan, tokens]."""
        fields = planned[..., FIELD]
        words = torch.maximum(self.leading[fields], self.trailing[shift_right(fields)])
        return torch.maximum(words, self.anchors[planned[..., MEANING]])
