"""One pass over a text, then a score for each value, nearby name and field."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from gentool.facts.cells.mentions import Passage
from gentool.nn.padding import pad
from gentool.text.english import SENTENCE_ENDS

WIDTH = 128
DROPOUT = 0.3
BEFORE, AFTER = 9, 3
"""How many names on each side of a value may be its entity."""
NEARBY = BEFORE + AFTER
FAR = 4
"""Sentences. Greater distances look the same."""


class Batch(NamedTuple):
    """Passages. A place counts along the flattened [passage, word] grid."""

    words: Tensor  # [passage, word]
    lengths: Tensor  # [passage]
    values: Tensor  # [value] places
    names: Tensor  # [name] places
    entities: Tensor  # [name] equal for the names of one entity
    nearby: Tensor  # [value, nearby] indices of `names`, or -1
    sentences: Tensor  # [value, nearby] how many sentences apart the two are


def nearby_names(passage: Passage) -> np.ndarray:
    """[value, nearby] indices of the passage's names, or -1. No value is its own entity."""
    values = np.array([value.place for value in passage.values], np.int64)
    names = np.array([name.place for name in passage.names], np.int64)
    before = names.searchsorted(values, "left")[:, None] + np.arange(-BEFORE, 0)
    after = names.searchsorted(values, "right")[:, None] + np.arange(AFTER)
    nearby = np.hstack([before, after])
    ids = {name.value: index for index, name in enumerate(passage.names)}
    subjects = np.array([ids[name.value] for name in passage.names] + [-1])
    nearby[(nearby < 0) | (nearby >= len(names))] = -1
    own = np.array([ids.get(value.value, -1) for value in passage.values])
    return np.where(subjects[nearby] == own[:, None], -1, nearby)


def make_batch(passages: Sequence[Passage], ids: Mapping[str, int], device: torch.device) -> Batch:
    """Each passage must have a name."""
    words = pad([[ids.get(word, 0) for word in passage.words] for passage in passages], device)
    values, names, entities, nearby, sentences = [], [], [], [], []
    earlier_names = 0
    for row, passage in enumerate(passages):
        sentence = np.array(list(accumulate(word in SENTENCE_ENDS for word in passage.words)), int)
        value_places = np.array([value.place for value in passage.values])
        name_places = np.array([name.place for name in passage.names])
        near = nearby_names(passage)
        values.append(value_places + row * words.size(1))
        names.append(name_places + row * words.size(1))
        _, entity = np.unique([name.value for name in passage.names], return_inverse=True)
        entities.append(entity + earlier_names)
        nearby.append(np.where(near < 0, -1, near + earlier_names))
        sentences.append(abs(sentence[value_places, None] - sentence[name_places[near]]))
        earlier_names += len(name_places)
    lengths = [np.array([len(passage.words) for passage in passages])]
    columns = lengths, values, names, entities, nearby, sentences
    return Batch(words, *(torch.from_numpy(np.concatenate(part)).to(device) for part in columns))


class Network(nn.Module):
    def __init__(self, words: int, fields: int) -> None:
        super().__init__()
        self.embed = nn.Embedding(words, WIDTH // 2)
        self.layers = nn.ModuleList([_BiLSTM(WIDTH // 2), _BiLSTM(WIDTH)])
        self.dropout = nn.Dropout(DROPOUT)
        self.value = nn.Linear(WIDTH, WIDTH)
        self.name = nn.Linear(2 * WIDTH, WIDTH)
        self.position = nn.Embedding(NEARBY * (FAR + 1), WIDTH)
        self.pair = nn.Linear(WIDTH, 1 + fields)
        self.alone = nn.Linear(WIDTH, 1 + fields)
        for embedding in (self.embed, self.position):
            nn.init.normal_(embedding.weight, std=0.3)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The probabilities of [value, nearby, field], and of [value] stating no cell at all."""
        states = self.embed(batch.words)
        for layer in self.layers:
            states = layer(self.dropout(states), batch.lengths)
        states = states.flatten(0, 1).float()
        values, names = self.dropout(states[batch.values]), self.dropout(states[batch.names])
        # All the mentions of an entity together tell what sort of thing it is.
        sums = torch.zeros_like(names).index_add(0, batch.entities, names)
        sorts = sums[batch.entities] / batch.entities.bincount()[batch.entities, None]
        names = self.name(torch.cat([names, sorts], 1))

        slots = torch.arange(NEARBY, device=states.device) * (FAR + 1)
        pairs = (
            self.value(values)[:, None]
            + nn.functional.embedding(batch.nearby.clamp(min=0), names)
            + self.position(slots + batch.sentences.clamp(max=FAR))
        )  # [value, nearby, width]
        # Most of the evidence is for a name whatever the field, or a field whatever the name.
        together, alone = self.pair(pairs.relu()).float(), self.alone(values).float()
        scores = together[..., 1:] + together[..., :1] + alone[:, None, 1:]
        scores = scores.masked_fill(batch.nearby[..., None] < 0, -torch.inf)
        chances = torch.cat([alone[:, :1], scores.flatten(1)], 1).softmax(1)
        return chances[:, 1:].view_as(scores), chances[:, 0]


class _BiLSTM(nn.Module):
    """Reverses each row within its length: padding is never read, and nothing needs packing."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.onward = nn.LSTM(inputs, WIDTH // 2, batch_first=True)
        self.backward = nn.LSTM(inputs, WIDTH // 2, batch_first=True)

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        """[passage, word, inputs] to [passage, word, width]."""
        places = torch.arange(states.size(1), device=states.device)
        mirror = ((lengths[:, None] - 1 - places) % states.size(1))[..., None]
        backward = self.backward(states.gather(1, mirror.expand_as(states)))[0]
        return torch.cat(
            [self.onward(states)[0], backward.gather(1, mirror.expand_as(backward))], 2
        )
