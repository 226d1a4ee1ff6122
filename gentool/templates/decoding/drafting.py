"""Running the two searches. Drafts hold no values, so tables that look alike share them."""

from collections.abc import Sequence
from typing import NamedTuple

import torch

from gentool.search.beam import Beam, Hypothesis, beam_search
from gentool.templates.corpus.frames import fits_frames
from gentool.templates.decoding import bending
from gentool.templates.decoding.checking import has_known_pairs, is_grammatical, unlabelled
from gentool.templates.decoding.guide import EXACT, JOINT, NO_TOKEN, PIN, Script, Wording
from gentool.templates.decoding.permissions import Permissions
from gentool.templates.decoding.plan_search import Outline, search_plans
from gentool.templates.decoding.word_search import ChainStepper, WordStepper
from gentool.templates.examples import Example
from gentool.templates.model import TemplateModel
from gentool.templates.template import Chain, Template
from gentool.templates.vocabulary import Kind, Vocabulary

MAX_GAP = 12  # words, on average over a plan


class Brief(NamedTuple):
    """A table as the model sees it, and how it is to be said."""

    kinds: tuple[Kind, ...]
    template: Template | None = None
    complete: bool = False
    chain: Chain | None = None  # the states to hold to, in place of the template's wording
    owners: tuple[int, ...] = ()


class Effort(NamedTuple):
    plans: int
    width: int
    n_best: int
    margin: float
    hold: int = EXACT  # the firmest that a template may hold

    @property
    def is_last(self) -> bool:
        """Then only pins guide the search, and an unusual frame beats no text."""
        return self.hold == JOINT


class Draft(NamedTuple):
    example: Example
    score: float
    pins: Sequence[str]
    script: Script


class _Start(NamedTuple):
    plan: tuple[int, ...]
    score: float
    script: Script


class Drafter:
    def __init__(self, model: TemplateModel) -> None:
        self.model = model
        self.permissions = Permissions(model.vocabulary, model.device)

    @torch.inference_mode()
    def draft(self, briefs: Sequence[Brief], effort: Effort) -> list[list[Draft]]:
        """Each brief's drafts, best first. Either all of the briefs have a chain, or none."""
        vocabulary = self.model.vocabulary
        fits = [self._fit(brief) for brief in briefs]
        starts = self._starts(briefs, fits, effort)
        owners = [
            (brief, start) for brief, own in zip(briefs, starts, strict=True) for start in own
        ]
        if not owners:
            return [[] for _ in briefs]
        found = self._search_words(
            owners, [[start.score for start in own] for own in starts], effort
        )

        drafts = []
        for brief, fitted, hypotheses in zip(briefs, fits, found, strict=True):
            pins = fitted.pins if fitted else ()
            made = []
            for tokens, score, origin in hypotheses:
                plan, _, script = owners[origin][1]
                made.append(Draft(Example(brief.kinds, plan, tuple(tokens)), score, pins, script))
            drafts.append(_acceptable(made, vocabulary, effort.is_last))
        return drafts

    @torch.inference_mode()
    def plan_scores(self, briefs: Sequence[Brief]) -> list[float]:
        """How likely each brief's best plan is: a cheap guess at how well it will read."""
        starts = self._starts(briefs, [self._fit(brief) for brief in briefs], Effort(1, 1, 1, 0))
        return [own[0].score if own else -torch.inf for own in starts]

    def _fit(self, brief: Brief) -> bending.Fit | None:
        if not brief.template:
            return None
        fitted = bending.fit(brief.template, brief.kinds, self.model.vocabulary)
        return bending.to_complete(fitted, brief.kinds) if brief.complete else fitted

    def _starts(
        self, briefs: Sequence[Brief], fits: Sequence[bending.Fit | None], effort: Effort
    ) -> list[list[_Start]]:
        vocabulary = self.model.vocabulary
        outlines = [
            bending.outline(fitted, brief.kinds, brief.complete)
            if fitted
            else (
                Outline(brief.kinds, (), brief.complete, brief.owners),
                list(range(len(brief.kinds))),
            )
            for brief, fitted in zip(briefs, fits, strict=True)
        ]
        distinct = list(dict.fromkeys(outline for outline, _ in outlines))
        found = search_plans(
            self.model.planner, vocabulary, distinct, effort.plans + 1, effort.plans
        )
        plans = dict(zip(distinct, found, strict=True))

        starts: list[list[_Start]] = []
        for brief, fitted, (outline, kept) in zip(briefs, fits, outlines, strict=True):
            starts.append([])
            for entries, score, _ in plans[outline]:
                plan = tuple(kept[entry] for entry in entries)
                script = bending.script(fitted, plan, brief.kinds, vocabulary) if fitted else ()
                starts[-1].append(_Start(plan, score, tuple(_eased(w, effort) for w in script)))
        return starts

    def _search_words(
        self, owners: list[tuple[Brief, _Start]], scores: list[list[float]], effort: Effort
    ) -> list[list[Hypothesis]]:
        hsmm = self.model.hsmm
        plans = [[brief.kinds[entry] for entry in start.plan] for brief, start in owners]
        if chains := [brief.chain for brief, _ in owners if brief.chain]:
            stepper: WordStepper = ChainStepper(hsmm, self.permissions, plans, chains)
        else:
            stepper = WordStepper(hsmm, self.permissions, plans, [s.script for _, s in owners])
        padded = [own + [-torch.inf] * (effort.plans - len(own)) for own in scores]
        longest = max(map(len, plans)) * (MAX_GAP + 1)
        return beam_search(
            stepper,
            stepper.first_state(),
            torch.tensor(padded, device=self.model.device),
            Beam(effort.width, longest, effort.n_best, effort.margin),
        )


def _acceptable(drafts: list[Draft], vocabulary: Vocabulary, is_last: bool) -> list[Draft]:
    usual: list[Draft] = []
    unusual: list[Draft] = []
    for draft in drafts:
        example, bare = draft.example, list(unlabelled(draft.example, vocabulary))
        given = {place for place, wording in enumerate(draft.script) if wording.hold == EXACT}
        if any(meaning.value for meaning in bare):  # a bare grade would mislead
            continue
        if draft.pins:  # the user's to judge
            usual.append(draft)
        elif is_grammatical(example, vocabulary) and has_known_pairs(example, vocabulary, given):
            if not bare and fits_frames(example, vocabulary, vocabulary.frames, given):
                usual.append(draft)
            elif is_last and fits_frames(example, vocabulary, vocabulary.only_frames, given):
                unusual.append(draft)
    return usual + unusual


def _eased(wording: Wording, effort: Effort) -> Wording:
    if effort.is_last:
        pins = tuple(word for word in wording.words if word == PIN)
        return wording._replace(words=pins, anchor=NO_TOKEN, hold=JOINT)
    return wording if wording.hold <= effort.hold else wording._replace(hold=effort.hold)
