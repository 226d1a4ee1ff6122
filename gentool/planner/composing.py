"""New wording for a sentence: a beam search that says each cell once, after its owner's name."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor

from gentool.nn.recurrent import lstm_step
from gentool.planner.habits import Habits
from gentool.planner.plan import MAX_CELLS
from gentool.planner.speaker import Speaker
from gentool.planner.tokens import END
from gentool.search.beam import Beam, Hypothesis, beam_search
from gentool.text.english import SENTENCE_ENDS

# What a token loses. All are finite, so that an odd plan can still be said.
GUARDED = 8.0
LOADED = 3.0  # before the first cell, where claims are made: no writer vouches for this one
STRANGE = 0.5  # for each phrase ending in it that texts do not use
MAX_IDLE = 25
"""Tokens in a row, after which a sentence must name someone, say a cell or end."""
MARGIN = 12.0
_BRACKETS = {"(": 1, ")": -1}


class Terms(NamedTuple):
    """The sentences to compose."""

    points: Tensor  # [sentence, cells left, inner]
    roles: Tensor  # [sentence, cells left] of the next cell
    allowed: Tensor  # [sentence, cells left, token]
    guarded: Tensor  # [sentence, cells left, token]
    guarded_phrases: Tensor  # [sentence, phrase]


class _State(NamedTuple):
    sentence: Tensor  # [rows]
    left: Tensor  # [rows] cells
    named: Tensor  # [rows] entities
    depth: Tensor  # [rows] open brackets
    idle: Tensor  # [rows] tokens since the last step forward
    endings: Tensor  # [rows, order]
    hidden: Tensor  # [rows, width]
    cell: Tensor  # [rows, width]


class Composer:
    def __init__(self, speaker: Speaker, habits: Habits, loaded: Tensor) -> None:
        self.speaker, self.habits, self.loaded = speaker, habits, loaded
        self.end = speaker.ids[END]
        self.role, self.opens, closes = loaded.new_tensor(
            [
                (
                    token.role if token.kind == "name" else -1,
                    _BRACKETS.get(token.text, 0),
                    token == END or token.text in SENTENCE_ENDS,
                )
                for token in speaker.tokens
            ],
            dtype=torch.long,
        ).T
        self.closes = closes.bool()
        # [depth, token]: brackets do not nest, and they close before the sentence does.
        self.unbalanced = torch.stack([self.opens < 0, (self.opens > 0) | self.closes])

    def search(self, terms: Terms, cells: Sequence[int], width: int) -> list[list[Hypothesis]]:
        points, roles, allowed, guarded, guarded_phrases = terms
        rows = torch.arange(len(cells), device=points.device)
        costs = (GUARDED * guarded).masked_fill(~allowed, torch.inf)
        costs[rows, cells] += LOADED * self.loaded
        costs[:, 1:, self.closes] = torch.inf
        phrase_costs = GUARDED / 2 * guarded_phrases
        phrase_costs[:, self.habits.rare] = STRANGE
        blank = points.new_zeros(len(cells), self.speaker.lstm.hidden_size)
        none, endings = torch.zeros_like(rows), self.habits.start(len(cells))
        state = _State(rows, rows.new_tensor(cells), none, none, none, endings, blank, blank)
        stepper = _Stepper(self, points, roles, costs, phrase_costs, self.end, self.end)
        beam = Beam(width, max_tokens=(2 * MAX_CELLS + 2) * (MAX_IDLE + 2), margin=MARGIN)
        return beam_search(stepper, state, blank[:, :1], beam)


@dataclass
class _Stepper:
    rules: Composer
    points: Tensor
    roles: Tensor
    costs: Tensor
    phrase_costs: Tensor
    start_token: int
    end_token: int

    def step(self, state: _State, last: Tensor) -> tuple[Tensor, _State]:
        rules, speaker, sentence = self.rules, self.rules.speaker, state.sentence
        left = state.left - speaker.says_cell[last].long()
        named = state.named + (rules.role[last] == state.named)
        depth = state.depth + rules.opens[last]
        idle = (state.idle + 1) * ((left == state.left) & (named == state.named))
        endings = rules.habits.extend(state.endings, last)
        points = self.points[sentence, left]
        hidden, cell = lstm_step(speaker.lstm, speaker.inputs(last, points), *state[-2:])
        scores = speaker.scores(hidden, points).log_softmax(1) - self.costs[sentence, left]
        scores -= self.phrase_costs[sentence[:, None, None], rules.habits.longer[endings]].sum(1)

        unowned = (self.roles[sentence, left] >= named)[:, None] & speaker.says_cell
        forbidden = unowned | (rules.role > named[:, None]) | rules.unbalanced[depth]
        forward = speaker.says_cell | (rules.role == named[:, None]) | (rules.opens < 0)
        forbidden |= (idle >= MAX_IDLE)[:, None] & ~(forward | rules.closes)
        forbidden |= (rules.closes[last] & (last != self.end_token))[:, None]
        forbidden[:, self.end_token] = depth > 0
        scores.masked_fill_(forbidden, -torch.inf)
        return scores, _State(sentence, left, named, depth, idle, endings, hidden, cell)

    def select(self, state: _State, rows: Tensor) -> _State:
        return _State(*(part[rows] for part in state))
