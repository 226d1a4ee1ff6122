"""Loading or training whichever reader suits the kind of table."""

from collections.abc import Sequence
from typing import Any

from gentool.facts.cells.reader import CellReader
from gentool.facts.cells.training import train_cell_reader
from gentool.facts.check import ReaderChecker
from gentool.facts.flat.reader import FlatReader
from gentool.facts.flat.training import train_flat_reader
from gentool.facts.literal import Usage
from gentool.records import GentoolError, Table
from gentool.records.files import Source
from gentool.storage import open_model
from gentool.text.phrases import PhraseIndex
from gentool.training.budget import Budget


def load_checker(model: Source | None) -> ReaderChecker:
    """With the reader of a folder made by `train facts` or `train hsmm`, or the bundled one."""
    folder = open_model(model, None)
    has_reader = folder.config["kind"] == "hsmm" and (folder.path / "reader").exists()
    folder = open_model(folder.path / "reader" if has_reader else folder.path, "facts")
    if folder.config["tables"] == "flat":
        return ReaderChecker(FlatReader.load(folder), flat=True, usage=Usage())
    reader = CellReader.load(folder)
    idioms = PhraseIndex((tuple(words), None) for words in reader.lexicon.idioms)
    return ReaderChecker(reader, flat=False, usage=Usage(reader.lexicon.nicknames, idioms))


def train_reader(
    pairs: Sequence[tuple[Table, str]],
    valid: Sequence[tuple[Table, str]],
    budget: Budget,
    seed: int,
) -> tuple[FlatReader | CellReader, dict[str, Any]]:
    """The reader, and its training record."""
    flat = {table[0].entity is None for table, _ in (*pairs, *valid) if table}
    if len(flat) > 1:
        raise GentoolError("some tables are flat and some are lists of cells; train on one kind")
    train = train_cell_reader if False in flat else train_flat_reader
    reader, record = train(pairs, valid, budget, seed)
    if not reader.fields:
        raise GentoolError(
            "the reader learned no field; give it more pairs or more --steps, "
            "and check that each 'target' describes its 'table'"
        )
    return reader, record
