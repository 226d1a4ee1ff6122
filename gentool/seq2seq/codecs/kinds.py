"""The kinds of source."""

from importlib import import_module
from typing import Any

from gentool.records import Record, RecordError
from gentool.seq2seq.codecs.codec import Codec
from gentool.seq2seq.settings import SourceKind


def codec_class(kind: SourceKind) -> type[Codec[Any]]:
    """Imported when asked for, so that a text model never waits for the image libraries."""
    return getattr(import_module(f"gentool.seq2seq.codecs.{kind}"), f"{kind.title()}Codec")


def kind_of(record: Record) -> SourceKind:
    if "image" in record:
        return "image"
    if "question" in record and "context" in record:
        return "question"
    if "table" in record:
        return "cells" if isinstance(record["table"], list) else "table"
    if "text" in record:
        return "text"
    if record.keys() - {"id", "target", "source", "src"}:
        return "table"
    raise RecordError("the record has no 'text'; add it, or name its key with --field text=KEY")
