"""`preprocess`: data set files in, records out."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from gentool.records import STOP, GentoolError, OnError, Record, map_batches
from gentool.records.files import STDIN, Source

BATCH = 64


class Format(NamedTuple):
    """The function `read_NAME` of `gentool.corpora.NAME`, and the options that it takes."""

    module: str
    options: tuple[str, ...] = ()


FORMATS = {
    "csv": Format("spreadsheet", ("encoding", "columns", "delimiter")),
    "parallel": Format("parallel", ("encoding",)),
    "tsv": Format("tsv", ("encoding",)),
    "documents": Format("documents", ("encoding",)),
    "cnndm": Format("cnndm", ("encoding", "urls")),
    "e2e": Format("e2e", ("encoding",)),
    "im2latex": Format("im2latex", ("encoding", "images")),
    "inkml": Format("inkml", ("images",)),
    "latex": Format("latex", ("encoding", "images", "handwriting", "remix", "seed")),
    "reuters": Format("reuters", ("split",)),
    "rotowire": Format("rotowire", ("encoding",)),
    "squad": Format("squad", ("encoding", "paragraphs")),
    "webnlg": Format("webnlg", ("split",)),
    "wikibio": Format("wikibio", ("encoding",)),
}


def formats_taking(option: str) -> list[str]:
    return [name for name, format in FORMATS.items() if option in format.options]


def preprocess(
    corpus: str,
    paths: Sequence[Source] | None = None,
    *,
    outputs: Source | None = None,
    encoding: str = "utf-8",
    on_error: OnError = STOP,
    **options: Any,
) -> Iterator[Record]:
    """The records of the files, or of stdin, each with its output if `outputs` is given.

    `options` are those that `FORMATS` lists for the format, such as `split="test"`.
    """
    if corpus not in FORMATS:
        raise GentoolError(f"no format is called {corpus!r}; choose among {', '.join(FORMATS)}")
    module, accepted = FORMATS[corpus]
    options = {name: value for name, value in options.items() if value is not None}
    if unknown := sorted(options.keys() - accepted):
        raise GentoolError(f"{corpus} takes no option {unknown[0]!r}; leave it out")
    if "encoding" in accepted:
        options["encoding"] = encoding

    paths = paths or [STDIN]
    read = getattr(import_module(f"gentool.corpora.{module}"), f"read_{module}")
    records = read(paths, **options)
    if outputs is not None:
        from gentool.corpora.outputs import join_outputs

        if str(outputs) == STDIN and STDIN in map(str, paths):
            raise GentoolError("the data and --outputs are both stdin; name a file for one")
        records = join_outputs(records, outputs, encoding)
    # A row from a pipe must not wait for the next, but a flush for each is slow.
    size = BATCH if all(str(path) != STDIN and Path(path).is_file() for path in paths) else 1
    return map_batches(records, lambda batch: batch, size=size, on_error=on_error)
