"""The keys that commands share, read and checked in one way."""

from unicodedata import normalize

from gentool.records.errors import RecordError
from gentool.records.limits import MAX_QUESTION
from gentool.records.messages import did_you_mean
from gentool.records.record import Record

NOT_FIELDS = frozenset(
    {"id", "text", "question", "context", "image", "target", "output", "error"}
    | {"use_template", "use_plan", "prefix"}
)
INPUT_KEYS = (*sorted(NOT_FIELDS - {"error"}), "table", "passages")


def has_failed(record: Record) -> bool:
    """Whether this command, or an earlier one, kept the record as an error."""
    error = record.get("error")
    return isinstance(error, str) and error != ""


def with_table(record: Record) -> Record:
    """The record with a `table`. Where it has none, its own fields move under that key."""
    if "table" in record:
        return record
    reserved = NOT_FIELDS.union(getattr(record, "aliases", ()))
    table = {key: value for key, value in record.items() if key not in reserved}
    if not table:
        raise RecordError(
            'the record has no table; give its fields, as in {"name": "Aromi"}, or a \'table\' key'
        )
    identity = {"id": record["id"]} if "id" in record else {}
    return identity | {"table": table} | {key: record[key] for key in record if key in reserved}


def text_of(record: Record, key: str) -> str:
    """With its accents composed, so that a text reads the same however it was saved."""
    return normalize("NFC", verbatim(record, key))


def verbatim(record: Record, key: str) -> str:
    """The very characters of a path, or of a text that a command gives offsets into."""
    text = record.get(key)
    if isinstance(text, str):
        return text
    if text is None:
        raise missing(record, key)
    raise RecordError(f"{key!r} is not text; give a string")


def question_of(record: Record) -> str:
    question = text_of(record, "question").strip()
    if len(question) > MAX_QUESTION:
        raise RecordError(f"the question is over {MAX_QUESTION:,} characters; shorten it")
    return question


def targets_of(record: Record) -> list[str]:
    """The record's references: at least one, and none of them blank."""
    target = record.get("target")
    if target is None:
        raise missing(record, "target")
    targets = target if isinstance(target, list) else [target]
    if not all(isinstance(text, str) for text in targets):
        raise RecordError("'target' is not text; give a string or a list of strings")
    if texts := [normalize("NFC", text) for text in targets if text.strip()]:
        return texts
    raise RecordError("'target' is empty; give a reference text")


def missing(record: Record, key: str) -> RecordError:
    hint = did_you_mean(key, (str(name) for name in record if name not in INPUT_KEYS))
    return RecordError(
        f"the record has no {key!r}{hint}; add it, or name its key with --field {key}=KEY"
    )
