"""`preprocess`: data set files in, records out."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Literal

from gentool.corpora.e2e import read_e2e
from gentool.corpora.outputs import join_outputs
from gentool.corpora.rotowire import read_rotowire
from gentool.corpora.spreadsheet import Columns, read_spreadsheet
from gentool.corpora.webnlg import Split, read_webnlg
from gentool.corpora.wikibio import read_wikibio
from gentool.records import STOP, GentoolError, OnError, Record, map_batches
from gentool.records.files import STDIN, Source

Corpus = Literal["csv", "e2e", "rotowire", "webnlg", "wikibio"]


def preprocess(
    corpus: Corpus,
    paths: Sequence[Source] | None = None,
    *,
    outputs: Source | None = None,
    columns: Columns | None = None,
    delimiter: str | None = None,
    split: Split | None = None,
    encoding: str = "utf-8",
    on_error: OnError = STOP,
) -> Iterator[Record]:
    """The records of the files, or of stdin, each with its line of `outputs` if that is given.

    `columns` and `delimiter` are for "csv", and `split` is for "webnlg".
    """
    paths = paths or [STDIN]
    records: Iterator[Record]
    match corpus:
        case "csv":
            records = chain.from_iterable(
                read_spreadsheet(path, columns or Columns(), encoding, delimiter) for path in paths
            )
        case "e2e":
            records = read_e2e(paths, encoding)
        case "rotowire":
            records = chain.from_iterable(read_rotowire(path, encoding) for path in paths)
        case "webnlg":
            records = chain.from_iterable(read_webnlg(path, split) for path in paths)
        case "wikibio" if STDIN in map(str, paths):
            raise GentoolError("WikiBio's files cannot come from stdin; name the .box file")
        case "wikibio":
            records = read_wikibio(paths, encoding)
        case _:
            raise GentoolError(f"no format is called {corpus!r}; see `gentool preprocess --help`")
    if outputs is not None:
        if str(outputs) == STDIN and STDIN in map(str, paths):
            raise GentoolError("the data and --outputs are both stdin; name a file for one")
        records = join_outputs(records, outputs, encoding)
    # Batches of one, so that a row from a pipe never waits for the next.
    return map_batches(records, lambda batch: batch, size=1, on_error=on_error)
