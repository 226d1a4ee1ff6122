"""Checking the facts that a reader finds against the table."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from gentool.facts.fact import Fact, Reader
from gentool.facts.literal import Usage, find_literals
from gentool.facts.report import Case, Report, Span, Verdict
from gentool.records import Cell, RecordError, Table, field_key, some
from gentool.text.numbers import numbers_in

Cells = dict[tuple[str | None, str], Cell]
_SENTENCE_END = re.compile(r"[.!?]\s")


@dataclass(frozen=True)
class ReaderChecker:
    reader: Reader
    flat: bool
    usage: Usage

    def admit(self, table: Table) -> None:
        if table and (problem := self._objection(table)):
            raise RecordError(
                f"{problem}; run `gentool train facts --out DIR PAIRS.jsonl` and give "
                "--model DIR, or check just names and numbers with --literal"
            )

    def check(self, cases: Sequence[Case]) -> Iterator[Report]:
        texts, names = [], []
        for table, text, references in cases:
            texts += [text, *references]
            names += [self.reader.names(table)] * (1 + len(references))
        readings, known = iter(self.reader.read(texts, names)), self.reader.fields
        for table, text, references in cases:
            cells, facts = index_cells(table), next(readings)
            unchecked = {key: cell.field for (_, key), cell in cells.items() if key not in known}
            verdicts = judge(self.reader, cells, facts)
            yield Report(
                verdicts if self.flat else list(self._trace_names(cells, text, verdicts)),
                [cell for (_, key), cell in cells.items() if key in known],
                list(unchecked.values()),
                self._unverified(table, text, facts),
                [judge(self.reader, cells, next(readings)) for _ in references],
            )

    def _objection(self, table: Table) -> str | None:
        if (table[0].entity is None) != self.flat:
            kind = "flat tables" if self.flat else "tables of [entity, field, value] cells"
            return f"the reader learned only {kind}"
        fields, seen = (
            {cell.key: cell.field for cell in table},
            set(map(field_key, self.reader.columns)),
        )
        if 2 * len(fields.keys() & seen) >= len(fields) and fields.keys() & self.reader.fields:
            return None
        known = [field for field in self.reader.columns if field_key(field) in self.reader.fields]
        unknown = [field for key, field in fields.items() if key not in self.reader.fields]
        return f"the reader never learned {some(unknown, like=known)} (it reads {some(known)})"

    def _trace_names(self, cells: Cells, text: str, verdicts: list[Verdict]) -> Iterator[Verdict]:
        """Where several false facts would all be true of one other entity, say which."""
        ends = [end.start() for end in _SENTENCE_END.finditer(text)]
        for _, group in groupby(verdicts, lambda v: (v.fact.entity, bisect(ends, v.fact.start))):
            run, fitting = list(group), []
            if sum(not verdict.support for verdict in run) > 1:
                for entity in {entity for entity, _ in cells}:
                    moved = (verdict.fact._replace(entity=entity) for verdict in run)
                    if all(verdict.support for verdict in judge(self.reader, cells, moved)):
                        fitting.append(entity)
            true_of = fitting[0] if len(fitting) == 1 else None
            yield from (v if v.support else v._replace(true_of=true_of) for v in run)

    def _unverified(self, table: Table, text: str, facts: Sequence[Fact]) -> list[Span]:
        read = {place for fact in facts for place in range(fact.start, fact.end)}
        names = {name for cell in table for name in (cell.entity, *cell.items)}
        # Among many entities, a number that some cell happens to hold is no evidence.
        numbers = {number for item in names if item and self.flat for number in numbers_in(item)}
        return [
            span
            for span, value, is_number in find_literals(table, text, self.usage)
            if value not in (numbers if is_number else names)
            and read.isdisjoint(range(span.start, span.end))
        ]


def index_cells(table: Table) -> Cells:
    """The cells by entity and field. A field that an entity has twice becomes a list."""
    cells: Cells = {}
    for cell in table:
        first = cells.setdefault(place := (cell.entity, cell.key), cell)
        if first is not cell:
            cells[place] = first._replace(items=tuple(dict.fromkeys(first.items + cell.items)))
    return cells


def judge(reader: Reader, cells: Cells, facts: Iterable[Fact]) -> list[Verdict]:
    verdicts = []
    for fact in facts:
        cell = cells.get((fact.entity, field_key(fact.field)))
        support = tuple(item for item in cell.items if reader.agrees(fact, item)) if cell else ()
        verdicts.append(Verdict(fact, cell, support))
    return verdicts
