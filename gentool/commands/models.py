"""From the value of `--model` to the writer that `translate` and `sample` search with."""

from pathlib import Path
from typing import Any

from gentool.records import GentoolError
from gentool.search.writer import Writer
from gentool.storage import open_model


def open_writer(model: Path | str, expert: int | None = None) -> Writer[Any]:
    """Each family is imported only if it is needed."""
    folder = open_model(model, None)
    match folder.config["kind"]:
        case "seq2seq":
            from gentool.seq2seq.model import Seq2SeqWriter

            return Seq2SeqWriter(folder, expert)
        case kind:
            raise GentoolError(
                f"{model}: the model is of kind {kind!r}, which this command cannot run; "
                "give --model one made by `gentool train seq2seq`, `lm` or `ngram`"
            )
