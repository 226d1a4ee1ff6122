"""Saying plans, a sentence at a time: in a writer's own words if any fit, or else in new ones."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from gentool.nn.padding import Arrays, collate, pad
from gentool.planner.composing import Composer, Terms
from gentool.planner.features import Situation, multi_hot
from gentool.planner.frames import Frame, shape_of, standing_of
from gentool.planner.habits import Habits
from gentool.planner.speaker import Speaker
from gentool.planner.tokens import END, Token
from gentool.records import Cell

SHORTLIST = 8
"""The frames that the network scores for a sentence."""
TOKEN_COST = 1.0
HABIT = 1.0
"""The weight of what a frame's phrases earn, beside its log-probability."""


class Brief(NamedTuple):
    """A sentence to say."""

    situation: Situation
    cells: list[Cell]
    names: dict[Token, str]
    """The text of each name token that it may use."""


class Said(NamedTuple):
    tokens: list[int]  # with END
    score: float


class _Shelf(NamedTuple):
    """The frames of one shape."""

    frames: Sequence[Frame]
    tokens: Tensor  # [frame, token], padded with END
    left: Tensor  # [frame, token] the cells still to be said
    phrases: Tensor  # [frame, phrases]
    priors: Tensor  # [frame]
    neutral: list[bool]


class Voice:
    def __init__(
        self,
        speaker: Speaker,
        frames: Mapping[str, Sequence[Frame]],
        habits: Habits,
        word_guards: Tensor,
        phrase_guards: Tensor,
    ) -> None:
        self.speaker, self.frames, self.habits = speaker, frames, habits
        self.word_guards, self.phrase_guards = word_guards.float(), phrase_guards
        self.device, self.end = word_guards.device, speaker.ids[END]
        self.loaded = phrase_guards.any(0)[habits.longer[0]]
        """[token]: the words that some guard shows to claim something."""
        self.composer = Composer(speaker, habits, self.loaded)
        self._wordings = np.array([token.kind in ("word", "end") for token in speaker.tokens])
        self._slots = defaultdict(list)
        for index, token in enumerate(speaker.tokens):
            if token.says_cell:
                self._slots[token.text].append(index)
        self._shelf = cache(self._shelve)

    @torch.inference_mode()
    def say(self, texts: Sequence[Sequence[Brief]], beam: int) -> list[list[Said | None]]:
        """Each text's sentences in turn, since each must know the wording of those before."""
        used = self.habits.unused(len(texts))
        results: list[list[Said | None]] = [[] for _ in texts]
        for place in range(max(map(len, texts), default=0)):
            going = [index for index, text in enumerate(texts) if place < len(text)]
            found = self._sentences([texts[index][place] for index in going], used[going], beam)
            for index, said in zip(going, found, strict=True):
                results[index].append(said)
            ids = pad([said.tokens if said else [] for said in found], self.device, self.end)
            phrases = self.habits.phrases_in(ids)
            used[going] = used[going].scatter_add(1, phrases, torch.ones_like(phrases))
        return results

    def _sentences(self, briefs: Sequence[Brief], used: Tensor, beam: int) -> list[Said | None]:
        batch = collate([self._arrays(brief) for brief in briefs], self.device)
        points = self.speaker.encode(batch)
        guarded = multi_hot(batch["points"], len(self.word_guards)) @ self.word_guards > 0
        guarded_phrases = self.phrase_guards[batch["whole"].long()].any(1)
        rewards = (HABIT * self.habits.rewards(used)).masked_fill(guarded_phrases, -torch.inf)
        found = self._recall(briefs, points, batch["allowed"] & ~guarded, rewards)
        if new := [row for row, said in enumerate(found) if said is None]:
            terms = Terms(points, batch["roles"], batch["allowed"], guarded, guarded_phrases)
            left = [len(briefs[row].cells) for row in new]
            composed = self.composer.search(Terms(*(part[new] for part in terms)), left, beam)
            for row, best in zip(new, composed, strict=True):
                found[row] = Said(best[0].tokens, best[0].score) if best else None
        return found

    def _recall(
        self, briefs: Sequence[Brief], points: Tensor, allowed: Tensor, rewards: Tensor
    ) -> list[Said | None]:
        """The best frame that breaks no guard. A loaded one needs a subject like its writer's."""
        candidates: list[tuple[int, list[int], float]] = []
        for row, brief in enumerate(briefs):
            if (shape := shape_of(brief.cells)) not in self.frames:
                continue
            shelf, standing = self._shelf(shape), standing_of(brief.situation)
            gains = rewards[row, shelf.phrases].sum(1)
            gains.masked_fill_(~allowed[row, shelf.left, shelf.tokens].all(1), -torch.inf)
            earned = gains.tolist()
            fitting = [
                (row, shelf.frames[index].tokens, earned[index])
                for index in (gains + shelf.priors).argsort(descending=True, stable=True).tolist()
                if earned[index] > -torch.inf
                and (shelf.neutral[index] or standing in shelf.frames[index].standings)
            ]
            candidates += fitting[:SHORTLIST]

        best: dict[int, tuple[float, Said]] = {}
        if candidates:
            rows, sentences, _ = zip(*candidates, strict=True)
            scores = self.speaker.log_probabilities(points[list(rows)], sentences).tolist()
            for (row, tokens, gain), score in zip(candidates, scores, strict=True):
                if row not in best or score + gain > best[row][0]:
                    best[row] = score + gain, Said(tokens, score)
        return [best[row][1] if row in best else None for row in range(len(briefs))]

    def _shelve(self, shape: str) -> _Shelf:
        frames = self.frames[shape]
        tokens = pad([frame.tokens for frame in frames], self.device, self.end)
        uses = torch.tensor([frame.uses for frame in frames], device=self.device)
        # Before the network has spoken, a longer frame is presumed less likely.
        priors = uses.log() - TOKEN_COST * (tokens != self.end).sum(1)
        neutral = (~self.loaded[tokens].any(1)).tolist()
        left, phrases = self.speaker.cells_left(tokens), self.habits.phrases_in(tokens)
        return _Shelf(frames, tokens, left, phrases, priors, neutral)

    def _arrays(self, brief: Brief) -> Arrays:
        """`allowed`, [cells left, token], is all that keeps other names and numbers out."""
        allowed = np.tile(self._wordings, (len(brief.cells) + 1, 1))
        allowed[:, [self.speaker.ids[token] for token in brief.names]] = True
        for left, cell in enumerate(reversed(brief.cells), 1):
            allowed[left, self._slots[cell.key]] = True
        roles = list(dict.fromkeys(cell.entity for cell in brief.cells))
        return {
            **self.speaker.arrays(brief.situation),
            "roles": np.array([0, *(roles.index(cell.entity) for cell in reversed(brief.cells))]),
            "allowed": allowed,
        }
