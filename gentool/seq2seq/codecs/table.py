"""A flat table as the source: its values' words, each marked with its field."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Any, Self

import numpy as np

from gentool.records import (
    GentoolError,
    Record,
    RecordError,
    Table,
    field_key,
    parse_table,
    some,
    with_table,
)
from gentool.search.writer import Reading
from gentool.seq2seq.codecs.codec import Pair, Source
from gentool.seq2seq.codecs.omissions import learn_cues, stated
from gentool.seq2seq.codecs.spelling import Position, words_in
from gentool.seq2seq.codecs.text import MAX_DOCUMENT
from gentool.seq2seq.codecs.verbal import VerbalCodec
from gentool.seq2seq.networks.encoders import SourceEncoder, TokenEncoder
from gentool.seq2seq.settings import Architecture, Settings
from gentool.text.pieces import PAD, tidy

MAX_FIELDS = 1000
MOST_SURVEYED = 25_000  # texts
RARE_SHARE = 0.05  # of the commonest field's count: fine-tuning passes over a rarer new field
QUOTED_SHARE = 0.85  # of its texts have a field's value word for word, so it is copied whole


class TableCodec(VerbalCodec[Table]):
    def __init__(self, document: dict[str, Any]) -> None:
        super().__init__(document)
        self.fields = {key: number for number, key in enumerate(document["fields"], 1)}
        self.quoted = set(document["quoted"] if self.copies else ())
        self.cues = document.get("cues", {})  # a table of cells has none

    @classmethod
    def take(cls, record: Record) -> Table:
        table = parse_table(with_table(record)["table"])
        if any(cell.entity is not None for cell in table):
            raise RecordError("the table is a list of cells; this model reads objects of fields")
        return table

    @classmethod
    def wording(cls, item: Table) -> str:
        return " ".join(cell.value for cell in item)

    @classmethod
    def survey(cls, pairs: Sequence[Pair[Table]], settings: Settings) -> dict[str, Any]:
        seen, quoted = Counter[str](), Counter[str]()
        for table, targets in pairs:
            for cell in table:
                seen[cell.key] += len(targets)
                quoted[cell.key] += sum(cell.value in target for target in targets)
        fields = [key for key, _ in seen.most_common(MAX_FIELDS)]
        texts = [(table, target) for table, targets in pairs for target in targets]
        return {
            "fields": fields,
            "quoted": [key for key in fields if quoted[key] > QUOTED_SHARE * seen[key]],
            "cues": learn_cues(texts[:: len(texts) // MOST_SURVEYED + 1]),
            "condition": settings.condition or "words",
            "max_source": settings.max_source or MAX_DOCUMENT,
        }

    @classmethod
    def wants_copying(cls, pairs: Sequence[Pair[Table]]) -> bool:
        return True

    def adapt(self, pairs: Iterable[Pair[Table]]) -> Self:
        fields = Counter(cell.field for table, _ in pairs for cell in table)
        most = max(fields.values(), default=0)
        for field, count in fields.most_common():
            if field_key(field) not in self.fields and count > RARE_SHARE * most:
                raise GentoolError(
                    f"the model of --init has no field {field!r}, and cannot gain one; "
                    "remove the field, or train without --init"
                )
        return super().adapt(pairs)

    def lessons(self, item: Table, targets: list[str]) -> Iterable[Pair[Table]]:
        """Each reference with just the cells that it says."""
        told: dict[Table, list[str]] = {}
        for target in targets:
            told.setdefault(stated(item, target, self.cues) or item, []).append(target)
        return told.items() or [(item, targets)]

    def lay_out(self, item: Table, hidden: Collection[str] = ()) -> Source:
        positions: list[Position] = []
        own: dict[str, int] = {}
        fields: list[int] = []
        blind = self.document["condition"] == "fields"
        hidden = set(words_in(self.wording(item))) if blind else hidden
        known = [cell for cell in item if cell.key in self.fields]
        for cell in sorted(known, key=lambda cell: self.fields[cell.key]):
            if cell.key in self.quoted:
                self.spelling.read_whole(tidy(cell.value), positions, own)
            else:
                self.add_text(cell.value, positions, own, hidden)
            fields += [self.fields[cell.key]] * (len(positions) - len(fields))
        source = self.finish(positions, own)
        if blind:
            source.arrays["source"][:, 1:] = PAD
        source.arrays["fields"] = np.array([*fields[: source.size - 1], 0], np.int32)
        return source

    def read(self, record: Record, whole: bool) -> Reading[Source]:
        table = self.take(record)
        if not table:
            raise RecordError("the table is empty; give it at least one value")
        unknown = [cell.field for cell in table if cell.key not in self.fields]
        if 2 * len(unknown) > len(table):
            raise RecordError(
                f"the model never learned most of these fields: {some(unknown, like=self.fields)}; "
                "give --model one that was trained on such tables"
            )
        source = self.lay_out(table)
        notes = {"omitted": unknown, "truncated": source.truncated}
        notes = {key: note for key, note in notes.items() if note}
        return Reading([source], notes=notes, record=with_table(record))

    def layout(self, source: Source) -> Record:
        layout = super().layout(source)
        for token, field in zip(layout["source"], source.arrays["fields"][:-1], strict=False):
            token["field"] = self.document["fields"][field - 1]
        return layout

    def make_encoder(self, architecture: Architecture) -> SourceEncoder:
        tokens = None if self.copies else len(self.source)
        return TokenEncoder(architecture, tokens, fields=len(self.fields) + 1)
