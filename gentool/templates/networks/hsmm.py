"""The neural hidden semi-Markov model p(words, segments | plan).

Each distribution is a product of two experts, one that knows the context and one the state:

    emission    p(w | k, l)  ∝  context[w] * emission[l, k, w]
    length      p(end | k, l) = sigmoid(context[k] + length[l, k]), and 1 at the last offset
    transition  p(k' | k)    ∝  context[k'] * transition[k, k']

So one LSTM pass serves every state, and each set of normalisers is one matrix product. The context
offers only the anchors of the plan's next entry, which is how values are copied.
"""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn

from gentool.templates.networks.lattice import Junction, Lattice
from gentool.templates.networks.tensors import (
    MEANING,
    Batch,
    KindEmbedding,
    lengths_of,
    pick,
    shift_right,
)
from gentool.templates.vocabulary import BREAK, END, Vocabulary

FLOOR = 1e-6  # under each state's expert, so that no word or move is out of the context's reach
FORBIDDEN = -1e4
VALUE_DROPOUT = 0.1


@dataclass(frozen=True)
class Size:
    states: int = 48
    hidden: int = 128
    offsets: int = 4  # the longest segment, in tokens
    dropout: float = 0.1


class StateExperts(NamedTuple):
    emission: Tensor  # [offsets * states, tokens]
    transition: Tensor  # [states, states]


class Prediction(NamedTuple):
    """p(w | l, k) = words[w] * emission[l, k, w] / norms[l, k]."""

    words: Tensor  # [..., tokens]
    norms: Tensor  # [..., offsets, states]
    junction: Junction


class Hsmm(nn.Module):
    is_anchor: Tensor  # [tokens]
    is_wording: Tensor  # [tokens]: an anchor that is not a copy
    is_solo: Tensor  # [tokens]: always a segment by itself
    offered: Tensor  # [meanings, tokens]: 0 for what may come while this meaning is next

    def __init__(self, vocabulary: Vocabulary, size: Size) -> None:
        super().__init__()
        self.size = size
        for name, buffer in _token_classes(vocabulary).items():
            self.register_buffer(name, buffer, persistent=False)
        n_tokens, width = len(vocabulary.tokens), max(size.hidden // 2, 1)
        self.kind = KindEmbedding(len(vocabulary.meanings), width)
        self.ahead = nn.LSTM(width, width, batch_first=True)
        self.gap = nn.Linear(3 * width, width)
        self.word = nn.Embedding(n_tokens, width)
        self.history = nn.LSTM(width, size.hidden, batch_first=True)
        self.dropout = nn.Dropout(size.dropout)
        self.experts = nn.Linear(size.hidden, n_tokens + 2 * size.states)
        self.emission = nn.Parameter(torch.randn(size.offsets, size.states, n_tokens))
        self.length = nn.Parameter(torch.full((size.offsets, size.states), -2.0))
        self.transition = nn.Parameter(torch.zeros(size.states, size.states))
        nn.init.normal_(self.word.weight, std=0.5)
        for parameter in self.experts.parameters():
            nn.init.zeros_(parameter)  # so turning the history on changes little at first

    def forward(self, batch: Batch, history: bool = True) -> Lattice:
        """With no `history`, the states alone must explain the words, and the plan too."""
        planned = pick(batch.kinds, batch.plans)  # [batch, plan, 4]
        last = shift_right(batch.tokens)
        anchors = self.is_anchor[batch.tokens].long()
        places = (anchors.cumsum(1) - anchors).clamp(max=planned.shape[1] - 1)  # [batch, words]
        if history:
            gaps = self.read_plans(planned, self._hidden_values(batch.tokens, places, planned))
            hidden, _ = self.history(self.word(last) + pick(gaps, places))
            logits = self.context_experts(hidden, planned[..., MEANING].gather(1, places))
        else:
            logits = self.length.new_zeros(1, 1, self.experts.out_features).expand(*last.shape, -1)

        experts = self.state_experts()
        words, norms, junction = self.predict(logits, last, experts)
        by_state = nn.functional.embedding(batch.tokens, experts.emission.T.contiguous())
        emission = by_state.view_as(norms) * words.gather(2, batch.tokens[..., None])[..., None]
        return Lattice(junction, emission / norms, experts.transition, lengths_of(batch.tokens))

    def read_plans(self, planned: Tensor, hidden: Tensor | None = None) -> Tensor:
        """A vector for the gap before each entry, from both its sides and the rest of the plan."""
        entries = self.kind(planned, hidden)  # [batch, plan, width]
        places = torch.arange(planned.shape[1], device=planned.device)
        backwards = (lengths_of(planned[..., MEANING])[:, None] - 1 - places).clamp(min=0)
        rest, _ = self.ahead(pick(entries, backwards))
        before = nn.functional.pad(entries[:, :-1], (0, 0, 1, 0))
        gaps: Tensor = self.gap(torch.cat([before, entries, pick(rest, backwards)], -1))
        return gaps

    def state_experts(self) -> StateExperts:
        emission = self.emission.softmax(-1) + FLOOR
        emission = torch.cat([emission[:1], emission[1:] * ~self.is_solo])
        return StateExperts(emission.flatten(0, 1), self.transition.softmax(-1) + FLOOR)

    def context_experts(self, hidden: Tensor, meanings: Tensor) -> Tensor:
        """The logits for words, ends and moves, while `meanings` are next in their plans."""
        logits: Tensor = self.experts(self.dropout(hidden)).float()
        logits[..., : len(self.is_solo)] += nn.functional.embedding(meanings, self.offered)
        return logits

    def predict(self, logits: Tensor, last: Tensor, experts: StateExperts) -> Prediction:
        """The factors for the word after token `last`."""
        states, offsets = self.size.states, self.size.offsets
        words, ends, gate = logits.split([len(self.is_solo), states, states], -1)
        words = words.softmax(-1)
        norms = (words @ experts.emission.T).float().unflatten(-1, (offsets, states)) + 1e-20
        certain = self.is_solo[last][..., None] | (
            torch.arange(offsets, device=last.device) == offsets - 1
        )
        ends = torch.sigmoid(ends[..., None, :] + self.length - FORBIDDEN * certain[..., None])
        gate = gate.softmax(-1)
        return Prediction(words, norms, Junction(ends, gate, (gate @ experts.transition.T).float()))

    def _hidden_values(self, tokens: Tensor, places: Tensor, planned: Tensor) -> Tensor | None:
        """In training, some copied values are hidden, so that new ones are handled too."""
        if not self.training:
            return None
        reworded = torch.zeros_like(planned[..., 0]).scatter_add(
            1, places, self.is_wording[tokens].long()
        )
        return (torch.rand_like(reworded, dtype=torch.float) < VALUE_DROPOUT) & (reworded == 0)


def _token_classes(vocabulary: Vocabulary) -> dict[str, Tensor]:
    tokens = vocabulary.tokens
    is_anchor = torch.tensor(vocabulary.is_anchor)
    offered = (~is_anchor).repeat(len(vocabulary.meanings), 1)
    offered[END, END] = offered[BREAK, BREAK] = True
    by_key: dict[str, list[int]] = {}
    for index, token in enumerate(tokens):
        by_key.setdefault(token.key, []).append(index)
    for row, (key, value, *_) in enumerate(vocabulary.meanings):
        if key:
            offered[row, [i for i in by_key.get(key, ()) if tokens[i].value in ("", value)]] = True
    return {
        "is_anchor": is_anchor,
        "is_wording": torch.tensor([bool(token.value) for token in tokens]),
        "is_solo": is_anchor | torch.tensor([token.text in ",;:()" for token in tokens]),
        "offered": FORBIDDEN * ~offered,
    }
