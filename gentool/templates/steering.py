"""Deciding which templates to try on a table."""

import random
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple
from unicodedata import normalize

from gentool.records import GentoolError, Record, RecordError
from gentool.records.table import as_whole
from gentool.storage import ModelFolder
from gentool.templates.catalogue import checked, load_templates, no_such_template, own_templates
from gentool.templates.decoding import bending
from gentool.templates.decoding.drafting import Brief, Drafter
from gentool.templates.decoding.writing import Subject
from gentool.templates.extraction import summarise
from gentool.templates.segmenting import segment_pairs
from gentool.templates.template import Chain, Template
from gentool.templates.vocabulary import END, FIRST_SLOT, Kind

RIVALS = 12  # templates of a set that are tried on each table
VARIETY = 24  # and that --vary draws from
OMITTED, LOST = 0.3, 0.5  # in nats: for a slot that a template has no place for, and the reverse


@dataclass(frozen=True)
class Style:
    """The options of `generate` that choose a template, and say how to follow it."""

    template: int | None = None
    like: str | None = None
    follow_states: bool = False
    complete: bool = False
    n_best: int = 1
    vary: bool = False
    seed: int = 0


class _Ranked(NamedTuple):
    misfit: tuple[bool, int]  # whether its states cannot be followed; the slots that it omits
    cost: float
    template: Template


class Steering:
    def __init__(
        self,
        drafter: Drafter,
        folder: ModelFolder,
        style: Style,
        templates: Iterable[Record] | None,
    ) -> None:
        self.model, self.folder, self.style = drafter.model, folder, style
        self._drafter, vocabulary = drafter, drafter.model.vocabulary
        self._given = None if templates is None else load_templates(templates, folder, vocabulary)
        self._ranked = lru_cache(maxsize=4096)(self._rank)
        self._fixed: Template | None = None
        try:
            if style.like is not None:
                self._fixed = self._from_example(style.like)
            elif style.template is not None:
                self._fixed = self._find(style.template)
        except RecordError as error:  # no record is at fault, so none may be kept for it
            raise GentoolError(str(error)) from error

    @cached_property
    def templates(self) -> dict[int, Template]:
        return self._given or load_templates(
            own_templates(self.folder), self.folder, self.model.vocabulary
        )

    def briefs(self, subject: Subject, asked: object) -> tuple[list[Brief], list[Brief]]:
        """The briefs that compete for the output, and further ones for its alternatives."""
        style = self.style
        rivals: list[Template | None] = [
            self._fixed if asked is None else self._find(as_whole(asked))
        ]
        if rivals == [None] and (style.vary or style.follow_states or self._given is not None):
            ranked = self._fitting(subject)
            rivals = [r.template for r in ranked if r.misfit == ranked[0].misfit]
            if style.vary:
                table = sorted((slot.key, slot.value) for slot in subject.slots)
                rivals = [random.Random(f"{style.seed}{table}").choice(rivals[:VARIETY])]
        rivals = rivals[:RIVALS]
        others = []
        if style.n_best > 1:
            others = [r.template for r in self._fitting(subject) if r.template not in rivals]
        return (
            [self._brief(subject, template) for template in rivals],
            [self._brief(subject, template) for template in others[: 3 * style.n_best]],
        )

    def _brief(self, subject: Subject, template: Template | None) -> Brief:
        style, kinds = self.style, subject.kinds
        if template is None:
            return subject.brief(None, style.complete)
        if not style.complete and all(slot.key not in template.keys for slot in subject.slots):
            raise RecordError(
                f"template {template.name!r:.60} has no place for any of the table's fields; "
                "choose another, or add --complete"
            )
        chain = self._chain(template, kinds) if style.follow_states else None
        return subject.brief(template, style.complete, chain)

    def _chain(self, template: Template, kinds: tuple[Kind, ...]) -> Chain | None:
        """The template's states, if they can be followed exactly on this table."""
        fitted = bending.fit(template, kinds, self.model.vocabulary)
        states, anchors = template.chain
        emission = self.model.hsmm.emission
        if len(anchors) == len(fitted.steps) - 1:  # its text had no full stop
            stop = int(emission[0].softmax(-1)[:, END].argmax())
            states, anchors = (*states, stop), (*anchors, len(states))
        says_enough = not self.style.complete or len(fitted.entries) == len(kinds) - FIRST_SLOT
        is_sound = len(anchors) == len(fitted.steps) and max(states, default=0) < emission.shape[1]
        if fitted.lost or fitted.pins or not (says_enough and is_sound):
            return None
        return Chain(states, anchors) if anchors[-1] == len(states) - 1 else None

    def _fitting(self, subject: Subject) -> list[_Ranked]:
        if self.style.vary:  # a rough order will do for a draw, and is shared by far more tables
            return self._ranked(tuple(Kind(kind.field, kind.field) for kind in subject.kinds))
        return self._ranked(tuple(kind._replace(meaning=kind.field) for kind in subject.kinds))

    def _rank(self, kinds: tuple[Kind, ...]) -> list[_Ranked]:
        """The templates for tables of these fields, likeliest first among those that fit best."""
        style, vocabulary = self.style, self.model.vocabulary
        fits = {t: bending.fit(t, kinds, vocabulary) for t in self.templates.values()}
        fits = {template: fitted for template, fitted in fits.items() if fitted.steps}
        if not fits:
            raise RecordError("no template has a place for the table's fields; try without them")
        scores = self._drafter.plan_scores([Brief(kinds, t, style.complete) for t in fits])
        ranked = []
        for (template, fitted), score in zip(fits.items(), scores, strict=True):
            omitted = len(kinds) - FIRST_SLOT - len(fitted.entries)
            is_bent = style.follow_states and fitted.lost > 0
            misfit = is_bent, 0 if style.complete and not style.vary else omitted
            ranked.append(_Ranked(misfit, OMITTED * omitted + LOST * fitted.lost - score, template))
        return sorted(ranked, key=lambda entry: (entry.misfit, entry.cost))

    def _find(self, asked: object) -> Template:
        asked = as_whole(asked)
        if isinstance(asked, str) and not asked.strip().isdecimal():
            return checked(Template(asked), self.model.vocabulary)
        if isinstance(asked, bool) or not isinstance(asked, int | str):
            raise RecordError("'use_template' is malformed; give a template's id, or a pattern")
        if int(asked) not in self.templates:
            raise no_such_template(int(asked), self.templates)
        return self.templates[int(asked)]

    def _from_example(self, example: str) -> Template:
        stated, segments = segment_pairs(self.model, [((), normalize("NFC", example))])[0]
        if not stated:
            raise RecordError(
                "the model finds none of its fields in the --like example; write one that states "
                "values like those it was trained on, or give 'use_template' a pattern"
            )
        text = summarise(segments, stated)
        return Template(text.pattern, text.chain)
