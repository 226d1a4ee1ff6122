"""`translate --trace` and `--neighbors`."""

from collections.abc import Iterable
from typing import Any

from gentool.records import GentoolError, Record
from gentool.search.neighbors import Neighbors
from gentool.search.trace import Tracer
from gentool.search.writer import Decoding, Writer
from gentool.seq2seq.model import Seq2SeqWriter
from gentool.seq2seq.tracing import Seq2SeqInspector


def open_tracer(
    writer: Writer[Any], first: Writer[Any], how: Decoding, training: Iterable[Record] | None
) -> Tracer:
    """An ensemble has its own probabilities, and the attention and states of its `first` member."""
    inspector = Seq2SeqInspector(first) if isinstance(first, Seq2SeqWriter) else None
    if training is None:
        return Tracer(writer, how, inspector)
    if inspector is None:
        raise GentoolError("--neighbors needs a model made by `train seq2seq`; give just --trace")
    return Tracer(writer, how, inspector, Neighbors(writer, inspector, training))
