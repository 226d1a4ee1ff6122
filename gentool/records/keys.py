"""The keys that commands share, read and checked in one way."""

from gentool.records.errors import RecordError
from gentool.records.record import Record

NOT_FIELDS = frozenset(
    {"id", "text", "question", "context", "image", "target", "output", "error"}
    | {"use_template", "use_plan", "prefix"}
)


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
    text = record.get(key)
    if isinstance(text, str):
        return text
    raise _missing(key) if text is None else RecordError(f"{key!r} is not text; give a string")


def targets_of(record: Record) -> list[str]:
    """The record's references: at least one, and none of them blank."""
    target = record.get("target")
    if target is None:
        raise _missing("target")
    targets = target if isinstance(target, list) else [target]
    if not all(isinstance(text, str) for text in targets):
        raise RecordError("'target' is not text; give a string or a list of strings")
    if texts := [text for text in targets if text.strip()]:
        return texts
    raise RecordError("'target' is empty; give a reference text")


def _missing(key: str) -> RecordError:
    return RecordError(f"the record has no {key!r}; add it, or name its key with --field {key}=KEY")
