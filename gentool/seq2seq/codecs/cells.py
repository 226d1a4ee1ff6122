"""A table of [entity, field, value] cells as the source: a position for each entity and cell."""

import random
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gentool.nn.cells import Reconstruction
from gentool.nn.padding import Arrays
from gentool.records import Cell, GentoolError, Record, RecordError, Table, parse_table, with_table
from gentool.search.writer import Reading
from gentool.seq2seq.codecs.codec import Pair, Source
from gentool.seq2seq.codecs.spelling import Position
from gentool.seq2seq.codecs.table import TableCodec
from gentool.seq2seq.networks.cells import ROW, CellEncoder, ConditionalReadout, JointReadout
from gentool.seq2seq.networks.encoders import SourceEncoder
from gentool.seq2seq.networks.readout import Readout
from gentool.seq2seq.settings import Architecture, Settings
from gentool.text.names import Roster
from gentool.text.pieces import END, PAD, UNKNOWN, tidy
from gentool.text.sentences import split_sentences
from gentool.text.tokens import tokenize

MAX_POSITIONS = 2000
MAX_IDS = 5000
MIN_TABLES = 3
"""That must hold an entity or a value, for it to get an embedding of its own."""
_READOUTS = {"mixture": Readout, "joint": JointReadout, "conditional": ConditionalReadout}


@dataclass
class _TableSource(Source):
    cells: list[Cell] = field(default_factory=list)
    """What lies between the two ENDs. An entity's own position has no field."""


class CellsCodec(TableCodec):
    """An entity is embedded by name and by row, so that two new ones are still told apart."""

    max_target = 1200

    def __init__(self, document: dict[str, Any]) -> None:
        super().__init__(document)
        self.entities, self.values = (
            {name: number for number, name in enumerate(document[part], 1)}
            for part in ("entities", "values")
        )

    @classmethod
    def take(cls, record: Record) -> Table:
        table = parse_table(with_table(record)["table"])
        if any(cell.entity is None for cell in table):
            raise RecordError("the table is flat; this model reads [entity, field, value] cells")
        return table

    @classmethod
    def wording(cls, item: Table) -> str:
        return " ".join(dict.fromkeys(cell.value for cell in item))

    @classmethod
    def survey(cls, pairs: Sequence[Pair[Table]], settings: Settings) -> dict[str, Any]:
        if settings.total_variation and not settings.reconstruct:
            raise GentoolError("--total-variation is a term of --reconstruct; give both")
        if settings.copying and settings.copy is False:
            raise GentoolError("--copying and --no-copy disagree; give one of them")
        tables = [table for table, _ in pairs]
        return {
            "entities": _common(([str(cell.entity) for cell in t] for t in tables), MIN_TABLES),
            "fields": _common(([cell.key for cell in table] for table in tables), 1),
            "quoted": [],
            "values": _common(([cell.value for cell in table] for table in tables), MIN_TABLES),
            "rows": max(len({cell.entity for cell in table}) for table in tables),
            "copying": settings.copying or "conditional",
            "reconstruction": {"block": 100, "guesses": 3} if settings.reconstruct else None,
            "total_variation": bool(settings.total_variation),
            "max_source": settings.max_source or MAX_POSITIONS,
        }

    def suggest(self) -> Settings:
        return Settings(arch="attention", copy=self.copies)

    def prepare(self, item: Table, targets: Sequence[str], chance: random.Random) -> Source | None:
        return self.lay_out(item) if item else None

    def lay_out(self, item: Table, hidden: Collection[str] = ()) -> Source:
        positions: list[Position] = [(END, PAD, PAD)]
        own: dict[str, int] = {}
        rows: dict[str | None, int] = {}
        cells: list[Cell] = []
        for cell in (cell for cell in item if cell.key in self.fields):
            if cell.entity not in rows:
                rows[cell.entity] = len(rows) % self.document["rows"] + 1
                cells.append(Cell(cell.entity, "", (str(cell.entity),)))
            cells.append(cell)
        for cell in cells:
            self._add(cell.value, positions, own)
        source = self.finish(positions, own)
        del cells[source.size - 2 :]
        ids = [
            (
                self.entities.get(str(cell.entity), 0),
                self.fields.get(cell.key, 0),
                self.values.get(cell.value, 0),
                rows[cell.entity],
            )
            for cell in cells
        ]
        source.arrays["cells"] = np.array([(0, 0, 0, 0), *ids, (0, 0, 0, 0)], np.int32)
        return _TableSource(**vars(source), cells=cells)

    def layout(self, source: Source) -> Record:
        assert isinstance(source, _TableSource)
        end = {"text": "", "end": True}
        cells = [{"text": c.value, "entity": c.entity, "field": c.field} for c in source.cells]
        return {"source": [end, *cells, end]}

    def read(self, record: Record, whole: bool) -> Reading[Source]:
        reading = super().read(record, whole)
        if fields := reading.notes.get("omitted"):
            reading.notes["omitted"] = list(dict.fromkeys(fields))
        return reading

    def examples(self, source: Source, targets: Sequence[str]) -> Iterator[Arrays]:
        if not self.copies or self.document["copying"] != "conditional":
            yield from super().examples(source, targets)
            return
        for target in targets:
            for example in super().examples(source, [target]):
                yield {**example, "named": self._named(source, target, len(example["target"]))}

    def make_encoder(self, architecture: Architecture) -> SourceEncoder:
        counts = len(self.entities), len(self.fields), len(self.values), self.document["rows"]
        sizes, width = [count + 1 for count in counts], architecture.width
        shape = self.document["reconstruction"]
        reconstruction = Reconstruction(sizes[:ROW], width, **shape) if shape else None
        return CellEncoder(sizes, width, reconstruction, self.document["total_variation"])

    def make_readout(self, architecture: Architecture) -> Readout:
        return _READOUTS[self.document["copying"] if self.copies else "mixture"](architecture)

    def _add(self, phrase: str, positions: list[Position], own: dict[str, int]) -> None:
        if not self.copies:
            positions.append((UNKNOWN, PAD, PAD))
        elif len(pieces := self.spelling.spell(" " + phrase)) == 1:
            positions.append((pieces[0], PAD, PAD))
        else:
            self.spelling.read_whole(tidy(phrase), positions, own)

    def _named(self, source: Source, target: str, length: int) -> np.ndarray:
        """[target, row]: whether each token's sentence names that row's entity."""
        assert isinstance(source, _TableSource)
        entities = [cell.value for cell in source.cells if not cell.field]
        roster, rows = Roster(entities, {}, lenient=True), self.document["rows"]
        named, start = np.zeros((length, rows + 1), bool), 0
        for sentence in split_sentences(target):
            stop = start + len(self.encode(sentence, source))
            for name in roster.find(tokenize(sentence)):
                if name.known:
                    named[start:stop, entities.index(name.known) % rows + 1] = True
            start = stop
        return named


def _common(tables: Iterable[Iterable[str]], least: int) -> list[str]:
    counts = Counter(name for table in tables for name in dict.fromkeys(table))
    return [name for name, count in counts.most_common(MAX_IDS) if count >= least]
