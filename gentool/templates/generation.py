"""A batch of records in, the same records with their texts out."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from gentool.records import Record, RecordError, attempt, parse_table, with_table
from gentool.storage import ModelFolder
from gentool.templates.decoding.drafting import Brief
from gentool.templates.decoding.writing import Subject, Text, Writer, subject_of
from gentool.templates.model import TemplateModel
from gentool.templates.segmenting import segment_texts
from gentool.templates.slots import Slot
from gentool.templates.steering import Steering, Style
from gentool.templates.template import Template
from gentool.templates.vocabulary import Vocabulary


class _Job(NamedTuple):
    record: Record
    subject: Subject
    rivals: list[Brief]
    others: list[Brief]


class Generator:
    def __init__(
        self, folder: ModelFolder, style: Style, templates: Iterable[Record] | None, trace: bool
    ) -> None:
        self.model = TemplateModel.load(folder)
        self.fingerprint, self.style, self.trace = folder.fingerprint, style, trace
        self.unused_words: set[str] = set()  # those of the templates in use that may not be said
        self.unknown_fields: dict[str, None] = {}  # the first few that tables had
        self._unknown_words = lru_cache(1024)(lambda t: _unknown_words(t, self.model.vocabulary))
        self.writer = Writer(self.model, proofread=True)
        self.steering = Steering(self.writer.drafter, folder, style, templates)

    def __call__(self, records: list[Record]) -> list[Record | RecordError]:
        jobs = [attempt(self._job, record) for record in records]
        sound = [job for job in jobs if isinstance(job, _Job)]
        texts = iter(
            self.writer.write([(j.subject, brief) for j in sound for brief in j.rivals + j.others])
        )
        results: list[Record | RecordError] = []
        chosen: list[tuple[Record, Text]] = []
        for job in jobs:
            if isinstance(job, RecordError):
                results.append(job)
                continue
            rivals, others = (_best_first([next(texts) for _ in briefs]) for briefs in job[2:])
            if rivals:
                chosen.append((self._record(job.record, rivals + others), rivals[0]))
            results.append(chosen[-1][0] if rivals else _no_true_text(job))
        if self.trace:
            traced = segment_texts(self.model, [text for _, text in chosen])
            for (record, _), segments in zip(chosen, traced, strict=True):
                record |= {"segments": segments, "fingerprint": self.fingerprint}
        return results

    def _job(self, record: Record) -> _Job:
        record = with_table(record)
        subject = subject_of(parse_table(record["table"]), self.model.vocabulary)
        return _Job(record, subject, *self.steering.briefs(subject, record.get("use_template")))

    def _record(self, record: Record, texts: list[Text]) -> Record:
        result = record | _describe(texts[0])
        for slot in texts[0].omitted:
            if slot.key not in self.model.vocabulary.fields and len(self.unknown_fields) < 8:
                self.unknown_fields[slot.field] = None
        if template := texts[0].brief.template:
            self.unused_words |= self._unknown_words(template)
        if self.style.follow_states:
            result["bent"] = texts[0].brief.chain is None
        if self.style.n_best > 1:
            distinct: dict[str, Text] = {}
            for text in texts:
                distinct.setdefault(text.output, text)
            result["alternatives"] = [*map(_describe, distinct.values())][: self.style.n_best]
        return result


def _unknown_words(template: Template, vocabulary: Vocabulary) -> set[str]:
    clauses = (clause for sentence in template.sentences for clause in sentence)
    words = {word for clause in clauses for word in clause.words if isinstance(word, str)}
    sayable = range(len(vocabulary.spellings))
    return {word for word in words if vocabulary.word_ids.get(word) not in sayable}


def _best_first(texts: list[Text | None]) -> list[Text]:
    return sorted(filter(None, texts), key=lambda text: (len(text.omitted), -text.score))


def _describe(text: Text) -> Record:
    template = text.brief.template
    return {
        "output": text.output,
        "template": template.name if template else None,
        "omitted": [_name(slot) for slot in text.omitted if slot.cell],
    }


def _name(slot: Slot) -> str | list[str]:
    entity = slot.cell.entity if slot.cell else None
    return slot.field if entity is None else [entity, slot.field, slot.value]


def _no_true_text(job: _Job) -> RecordError:
    advice = (
        "try another template"
        if job.rivals[0].template
        else "train on more texts, with these fields present and the others absent"
    )
    return RecordError(
        f"no wording of this table passed the model's checks of facts and grammar; {advice}"
    )
