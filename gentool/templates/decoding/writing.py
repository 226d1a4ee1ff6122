"""From a table to a checked text: draft, render, check, and search harder where that fails."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from gentool.records import RecordError, Table, attempt, in_parts
from gentool.templates.decoding.checking import reads_true
from gentool.templates.decoding.drafting import Brief, Draft, Drafter, Effort
from gentool.templates.decoding.guide import JOINT, LOOSE, PIN
from gentool.templates.decoding.rendering import render
from gentool.templates.examples import Example, Span
from gentool.templates.model import TemplateModel
from gentool.templates.slots import Slot, is_bare_number, slots_of
from gentool.templates.template import Chain, Template
from gentool.templates.vocabulary import END, FIRST_SLOT, STOPS, Kind, Vocabulary
from gentool.text.grammar import is_muddled
from gentool.text.tokens import tokenize

EFFORTS = (
    Effort(plans=2, width=3, n_best=1, margin=3.0),
    Effort(plans=4, width=16, n_best=12, margin=15.0, hold=LOOSE),
    Effort(plans=8, width=32, n_best=32, margin=25.0, hold=JOINT),
)
REHEARSED = Effort(plans=1, width=2, n_best=1, margin=3.0)  # first, for the model's own choice
ROWS = 2048  # the most hypotheses in one search
MAX_REMEMBERED = 4096
MAX_SLOTS = 60


class Subject(NamedTuple):
    """A table, sorted into what the model can say and what it cannot."""

    table: Table
    slots: list[Slot]
    kinds: tuple[Kind, ...]  # the two stops, then one for each of `slots`
    unsayable: list[Slot]

    def brief(
        self, template: Template | None = None, complete: bool = False, chain: Chain | None = None
    ) -> Brief:
        return Brief(self.kinds, template, complete, chain, () if template else self._owners())

    def _owners(self) -> tuple[int, ...]:
        """For each entry, the slot that names its entity; nothing for a flat table."""
        if not any(slot.parent for slot in self.slots):
            return ()
        owners = [END] * len(self.kinds)
        waiting = dict(enumerate(self.slots, FIRST_SLOT))
        named: dict[str | None, int] = {}
        while waiting:  # outwards from the topics, so that a cycle of cells is cut somewhere
            ready = [e for e, slot in waiting.items() if slot.cell and slot.cell.entity in named]
            topics = [entry for entry, slot in waiting.items() if not slot.cell]
            entry = (topics or ready or list(waiting))[0]
            slot = waiting.pop(entry)
            owners[entry] = named.get(slot.cell.entity if slot.cell else None, END)
            named.setdefault(slot.value, entry)
        return tuple(owners)


class Text(NamedTuple):
    output: str
    spans: list[Span]
    example: Example
    score: float
    subject: Subject
    brief: Brief

    @property
    def omitted(self) -> list[Slot]:
        numbered = enumerate(self.subject.slots, FIRST_SLOT)
        unsaid = [slot for entry, slot in numbered if entry not in self.example.plan]
        return unsaid + self.subject.unsayable


def subject_of(table: Table, vocabulary: Vocabulary) -> Subject:
    """The slots come in the model's order, so the order of a table's keys changes nothing."""
    vocabulary.refuse_foreign(table)
    _refuse_units(table, vocabulary)
    sayable, unsayable = [], []
    every = slots_of(table)
    for index, slot in enumerate(every):
        kind = vocabulary.kind(slot)
        if kind and (
            vocabulary.meanings[kind.meaning].required or vocabulary.is_optional(kind, every, index)
        ):
            sayable.append((kind, slot))
        else:
            unsayable.append(slot)
    if not sayable:
        raise RecordError("the model can say none of the table's values; check them, or --model")
    if len(sayable) > MAX_SLOTS:
        raise RecordError(f"the table has over {MAX_SLOTS} cells to say; split it")
    kinds, slots = zip(*sorted(sayable, key=lambda pair: pair[0].field), strict=True)
    return Subject(table, list(slots), (*STOPS, *kinds), unsayable)


def _refuse_units(table: Table, vocabulary: Vocabulary) -> None:
    """Where the wording supplies the unit, a value with its own would give "8 GB GB"."""
    for cell in table:
        field = vocabulary.fields.get(cell.key)
        if field and field.bare_numbers and (field.leading or field.trailing):
            for item in cell.items:
                if not is_bare_number(item):
                    raise RecordError(
                        f"{cell.field!r} is {item!r:.40}, but the model learned it as a bare "
                        "number; give just the number, in the unit of the training tables"
                    )


def subjects_of(tables: Iterable[Table], vocabulary: Vocabulary) -> list[Subject]:
    """Of those tables that the model can say something about."""
    subjects = (attempt(subject_of, table, vocabulary) for table in tables)
    return [subject for subject in subjects if isinstance(subject, Subject)]


class Writer:
    def __init__(self, model: TemplateModel, proofread: bool = False) -> None:
        """Texts that a user will read are `proofread` too."""
        self.model, self.proofread = model, proofread
        self.drafter = Drafter(model)
        self._drafts: dict[tuple[Brief, Effort], list[Draft]] = {}

    def write(
        self, jobs: Sequence[tuple[Subject, Brief]], efforts: Sequence[Effort] = EFFORTS
    ) -> list[Text | None]:
        """Each job's best text that passes the checks; None where there is no such text."""
        texts: list[Text | None] = [None] * len(jobs)
        for effort in efforts:
            if effort.is_last:  # exact states are given up before the text is
                jobs = [(subject, brief._replace(chain=None)) for subject, brief in jobs]
            pending = [index for index, text in enumerate(texts) if text is None]
            self._search([jobs[index][1] for index in pending], effort)
            for rank in range(effort.n_best):
                tried = {
                    index: self._text(*jobs[index], drafts[rank])
                    for index in pending
                    if not texts[index]
                    and rank < len(drafts := self._drafts[jobs[index][1], effort])
                }
                for index, passes in zip(tried, self._check(list(tried.values())), strict=True):
                    is_clear = not (self.proofread and _is_muddled(tried[index]))
                    texts[index] = tried[index] if passes and is_clear else None
        return texts

    def _search(self, briefs: list[Brief], effort: Effort) -> None:
        if len(self._drafts) > MAX_REMEMBERED:
            self._drafts.clear()
        new = [brief for brief in dict.fromkeys(briefs) if (brief, effort) not in self._drafts]
        new.sort(key=lambda brief: len(brief.kinds))
        groups: dict[tuple[bool, Effort], list[Brief]] = {}
        for brief in new:
            is_rehearsed = effort == EFFORTS[0] and brief.template is None
            groups.setdefault(
                (bool(brief.chain), REHEARSED if is_rehearsed else effort), []
            ).append(brief)
        for (_, used), group in groups.items():
            size = ROWS // used.width
            for part in in_parts(group, size):
                for brief, drafts in zip(part, self.drafter.draft(part, used), strict=True):
                    self._drafts[brief, effort] = drafts

    def _text(self, subject: Subject, brief: Brief, draft: Draft) -> Text:
        output, spans = render(draft.example, subject.slots, draft.pins, self.model.vocabulary)
        return Text(output, spans, draft.example, draft.score, subject, brief)

    def _check(self, texts: list[Text]) -> list[bool]:
        reader, vocabulary = self.model.reader, self.model.vocabulary
        if not reader or not texts:
            return [True] * len(texts)
        tokens = [tokenize(text.output) for text in texts]
        names = [reader.names(text.subject.table) for text in texts]
        return [
            reads_true(text.example, text.spans, words, mentions, vocabulary, reader)
            for text, words, mentions in zip(
                texts, tokens, reader.mentions(tokens, names), strict=True
            )
        ]


def _is_muddled(text: Text) -> bool:
    """Values and pinned phrases are the user's own words, so they are not read."""
    own = (
        "_" if field or token == PIN else text.output[start:end]
        for token, (start, end, field) in zip(text.example.tokens, text.spans, strict=True)
    )
    return is_muddled(" ".join(filter(None, own)))
