"""A window classifier: what does this unit state, given the units around it?"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from gentool.facts.flat.lexicon import FIRST_WORD, NAME, NUMBER, PAD, STRANGER, UNKNOWN, Lexicon

REACH = 6
EMBEDDING = 24
HIDDEN = 128
WORD_DROPOUT = 0.05


class Windows(NamedTuple):
    """The units that may state something, out of several texts."""

    ids: Tensor  # [units, 2 * REACH + 1]
    texts: Tensor  # [units]
    places: Tensor  # [units], in their texts


class Tagger(nn.Module):
    may_state: Tensor  # [vocabulary, labels]

    def __init__(self, lexicon: Lexicon) -> None:
        super().__init__()
        may_state = _gate(lexicon)
        self._speaks = np.asarray(may_state[:, 1:].any(1))
        self.register_buffer("may_state", torch.from_numpy(may_state), persistent=False)
        self.embedding = nn.Embedding(len(may_state), EMBEDDING)
        self.classifier = nn.Sequential(
            nn.Flatten(),
            nn.Dropout(0.1),
            nn.Linear((2 * REACH + 1) * EMBEDDING, HIDDEN),
            nn.ReLU(),
            nn.Linear(HIDDEN, len(lexicon.labels)),
        )
        nn.init.normal_(self.embedding.weight, std=0.3)

    def windows(self, texts: Sequence[Sequence[int]]) -> Windows:
        margin = [PAD] * REACH
        ids = np.array([unit for text in ([], *texts) for unit in (*text, *margin)])
        starts = np.cumsum([REACH, *(len(text) + REACH for text in texts)])
        centres = np.flatnonzero(self._speaks[ids])
        owners = np.searchsorted(starts, centres, side="right") - 1
        arrays = ids[centres[:, None] + np.arange(-REACH, REACH + 1)], owners
        device = self.may_state.device
        return Windows(
            *(torch.from_numpy(x).to(device) for x in (*arrays, centres - starts[owners]))
        )

    def forward(self, ids: Tensor) -> Tensor:
        """Log-probabilities of the labels for each window's centre, [units, labels]."""
        allowed = self.may_state[ids[:, REACH]]
        if self.training:
            dropped = (torch.rand_like(ids, dtype=torch.float) < WORD_DROPOUT) & (ids >= FIRST_WORD)
            dropped[:, REACH] = False
            ids = ids.masked_fill(dropped, UNKNOWN)
        logits: Tensor = self.classifier(self.embedding(ids)).float()
        return logits.masked_fill(~allowed, -1e4).log_softmax(-1)


def _gate(lexicon: Lexicon) -> np.ndarray:
    gate = np.zeros((FIRST_WORD + len(lexicon.words), len(lexicon.labels)), bool)
    gate[:, 0] = True
    numbers = [NUMBER, *(i for word, i in lexicon.word_ids.items() if word[0].isdigit())]
    for label, (key, value) in enumerate(lexicon.labels[1:], 1):
        field = lexicon.fields[key]
        if value is not None:
            gate[[lexicon.word_ids[word] for word in field.carriers], label] = True
        elif field.values:
            gate[STRANGER, label] = any(known[0].isupper() for known in field.values)
        else:
            gate[numbers if field.numeric else [NAME, STRANGER], label] = True
    return gate
