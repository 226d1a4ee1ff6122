"""Saying plans: a beam search in which names and numbers can only come from the cells."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from gentool.nn.padding import Arrays, collate, pad
from gentool.nn.recurrent import lstm_step
from gentool.planner.features import Situation, multi_hot
from gentool.planner.habits import Habits
from gentool.planner.plan import MAX_CELLS
from gentool.planner.speaker import Speaker
from gentool.planner.tokens import END, Token, in_words
from gentool.records import Cell
from gentool.search.beam import Beam, beam_search
from gentool.text.english import SENTENCE_ENDS

PHRASE_GUARD = 4.0
GUARD = 8.0
"""What a guarded word loses. Finite, so that an odd plan can still be said."""
HABIT = 0.5
STRANGE = 0.5
TOKEN_COST = 0.3
MARGIN = 12.0
MAX_IDLE = 25
"""Tokens in a row, after which a sentence must name someone, say a cell or end."""


class Brief(NamedTuple):
    """A sentence to say."""

    situation: Situation
    cells: list[Cell]
    names: dict[int, str]
    """The text of each name token that it may use."""


class Said(NamedTuple):
    tokens: list[int]
    score: float


class _State(NamedTuple):
    sentence: Tensor  # [rows]
    left: Tensor  # [rows] cells
    named: Tensor  # [rows] entities
    idle: Tensor  # [rows] tokens since the last step forward
    endings: Tensor  # [rows, order]
    hidden: Tensor  # [rows, width]
    cell: Tensor  # [rows, width]


class Voice:
    def __init__(
        self, speaker: Speaker, habits: Habits, word_guards: Tensor, phrase_guards: Tensor
    ) -> None:
        self.speaker, self.habits = speaker, habits
        tokens, self.device = speaker.tokens, word_guards.device
        is_word = self._of([token.kind == "word" and token.text[0].isalnum() for token in tokens])
        self.word_guards, self.phrase_guards = (word_guards & is_word).float(), phrase_guards
        self.end = speaker.ids[END]
        self.says_cell = self._of([token.says_cell for token in tokens])
        self.closing = [index for index, token in enumerate(tokens) if _closes(token)]
        self.slots: dict[tuple[str, str], list[int]] = defaultdict(list)
        for index, token in enumerate(tokens):
            self.slots[token.kind, token.text].append(index)
        self.role = self._of([token.role if token.kind == "name" else -1 for token in tokens])
        self.free = np.array([token.kind == "word" and not _closes(token) for token in tokens])

    @torch.inference_mode()
    def say(self, texts: Sequence[Sequence[Brief]], beam: int) -> list[list[Said | None]]:
        """Each text's sentences in turn, since each must know the wording of those before."""
        used = self.habits.unused(len(texts))
        results: list[list[Said | None]] = [[] for _ in texts]
        for place in range(max(map(len, texts), default=0)):
            going = [index for index, text in enumerate(texts) if place < len(text)]
            found = self._search([texts[i][place] for i in going], used[going], beam)
            for index, said in zip(going, found, strict=True):
                results[index].append(said)
            ids = pad([said.tokens if said else [] for said in found], self.device, self.end)
            phrases = self.habits.phrases_in(ids)
            used[going] = used[going].scatter_add(1, phrases, torch.ones_like(phrases))
        return results

    def _search(self, briefs: Sequence[Brief], used: Tensor, width: int) -> list[Said | None]:
        batch = collate([self._arrays(brief) for brief in briefs], self.device)
        rewards = HABIT * self.habits.rewards(used).contiguous()
        rewards[:, self.habits.rare] = -STRANGE
        rewards -= PHRASE_GUARD * self.phrase_guards[batch["whole"].long()].any(1)
        stepper = _Stepper(
            self, self.speaker.encode(batch), self._bias(batch), batch["roles"], rewards
        )
        left = self._of([len(brief.cells) for brief in briefs])
        blank = rewards.new_zeros(len(briefs), self.speaker.lstm.hidden_size)
        rows = torch.arange(len(briefs), device=self.device)
        state = _State(rows, left, rows * 0, rows * 0, self.habits.start(len(briefs)), blank, blank)
        beam = Beam(width, max_tokens=(2 * MAX_CELLS + 1) * (MAX_IDLE + 1), margin=MARGIN)
        found = beam_search(stepper, state, blank[:, :1], beam)
        return [Said(best[0].tokens[:-1], best[0].score) if best else None for best in found]

    def _arrays(self, brief: Brief) -> Arrays:
        allowed = np.tile(self.free, (len(brief.cells) + 1, 1))  # [cells left, token]
        allowed[:, list(brief.names)] = True
        allowed[0, self.closing] = True
        for left, cell in enumerate(reversed(brief.cells), 1):
            allowed[left, self.slots["value", cell.key]] = True
            allowed[left, self.slots["spelled", cell.key]] = bool(in_words(cell.value))
        roles = list(dict.fromkeys(cell.entity for cell in brief.cells))
        return {
            **self.speaker.arrays(brief.situation),
            "roles": np.array([0, *(roles.index(cell.entity) for cell in reversed(brief.cells))]),
            "allowed": allowed,
        }

    def _bias(self, batch: dict[str, Tensor]) -> Tensor:
        """[sentence, cells left, token]: what holds whatever has been said."""
        features = multi_hot(batch["points"], len(self.word_guards))
        bias = -GUARD * (features @ self.word_guards).clamp(max=1) - TOKEN_COST
        return bias.masked_fill(~batch["allowed"], -torch.inf)

    def _of(self, values: Sequence[int]) -> Tensor:
        return torch.tensor(values, device=self.device)


@dataclass
class _Stepper:
    voice: Voice
    points: Tensor  # [sentence, cells left, inner]
    bias: Tensor  # [sentence, cells left, token]
    roles: Tensor  # [sentence, cells left] of the next cell
    rewards: Tensor  # [sentence, phrase]

    def __post_init__(self) -> None:
        self.start_token = self.end_token = self.voice.end

    def step(self, state: _State, last: Tensor) -> tuple[Tensor, _State]:
        voice, speaker, sentence = self.voice, self.voice.speaker, state.sentence
        left = state.left - voice.says_cell[last].long()
        named = state.named + (voice.role[last] == state.named)
        idle = (state.idle + 1) * ((left == state.left) & (named == state.named))
        endings = voice.habits.extend(state.endings, last)
        points = self.points[sentence, left]
        inputs = speaker.inputs(last, points)
        hidden, cell = lstm_step(speaker.lstm, inputs, state.hidden, state.cell)
        scores = speaker.scores(hidden, points).log_softmax(1) + self.bias[sentence, left]

        phrases = voice.habits.longer[endings] + (sentence * self.rewards.shape[1])[:, None, None]
        scores += self.rewards.take(phrases).sum(1)
        # Entities are named in order, and each before its first cell.
        unowned = (self.roles[sentence, left] >= named)[:, None] & voice.says_cell
        forbidden = unowned | (voice.role > named[:, None])
        if idle.max() >= MAX_IDLE:
            forward = voice.says_cell | (voice.role == named[:, None])
            forward[:, voice.end] = True
            forbidden |= (idle >= MAX_IDLE)[:, None] & ~forward
        scores.masked_fill_(forbidden, -torch.inf)
        return scores, _State(sentence, left, named, idle, endings, hidden, cell)

    def select(self, state: _State, rows: Tensor) -> _State:
        return _State(*(part[rows] for part in state))


def _closes(token: Token) -> bool:
    return token == END or (token.kind == "word" and token.text in SENTENCE_ENDS)
