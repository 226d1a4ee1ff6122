"""Sets of templates: a model's own, or a file's, checked against the model that will use them."""

from collections.abc import Iterable

from gentool.records import (
    GentoolError,
    Record,
    RecordError,
    did_you_mean,
    map_records,
    read_records,
)
from gentool.records.charsets import Charset
from gentool.records.files import Source
from gentool.storage import ModelFolder
from gentool.templates.template import Template
from gentool.templates.vocabulary import Vocabulary

TEMPLATES = "templates.jsonl"


def read_templates(source: Source) -> Iterable[Record]:
    """Always in UTF-8, as gentool wrote them, whatever the encoding of the tables."""
    return read_records([source], encoding=Charset(option=None))


def own_templates(folder: ModelFolder) -> Iterable[Record]:
    return read_templates(folder.path / TEMPLATES)


def load_templates(
    records: Iterable[Record], folder: ModelFolder, vocabulary: Vocabulary
) -> dict[int, Template]:
    """The templates by id, in the order of their lines."""
    templates: dict[int, Template] = {}

    def check(record: Record) -> Template:
        template = Template.from_record(record)
        if record.get("fingerprint", folder.fingerprint) != folder.fingerprint:
            raise RecordError(
                f"the template was made with another model than {folder.path}; "
                "give that --model, or extract templates again with this one"
            )
        if template.id in templates:
            raise RecordError(f"a second template has id {template.id}; give it a new id")
        return checked(template, vocabulary)

    for template in map_records(records, check):
        templates[template.id or 0] = template
    if not templates:
        raise GentoolError("the set of templates is empty; keep at least one line")
    return templates


def checked(template: Template, vocabulary: Vocabulary) -> Template:
    known = ", ".join(f"{{{name}}}" for name in vocabulary.sayable_fields()[:12])
    clauses = [clause for sentence in template.sentences for clause in sentence if clause.field]
    if not clauses:
        raise RecordError(f"the pattern {template.pattern!r:.80} has no field; use some of {known}")
    for clause in clauses:
        if clause.key not in vocabulary.fields:
            field = f"{{{clause.field}}}{did_you_mean(clause.field, vocabulary.sayable_fields())}"
            raise RecordError(f"the model has no field {field}; use some of {known}")
    return template


def no_such_template(number: int, templates: dict[int, Template]) -> RecordError:
    return RecordError(
        f"there is no template {number}; the {len(templates)} in use run from {min(templates)} "
        f"to {max(templates)}, and `gentool info --templates` lists the model's"
    )
