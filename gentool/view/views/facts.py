"""The true and false facts of each text, from `eval-extractive --per-record`."""

from collections import Counter
from collections.abc import Sequence

from gentool.records import Record
from gentool.view.cards import Card, Figure, Shape, View, figure, tags
from gentool.view.marks import Span, cut
from gentool.view.tables import CellName, Cells


class Fact(Span):
    entity: str | None = None
    field: str | None
    value: str
    supported: bool
    expected: str | None = None
    true_of: str | None = None


class Checked(Shape):
    output: str
    facts: list[Fact]
    unverified: Sequence[Span] = ()
    omitted: Sequence[CellName] = ()
    unchecked: Sequence[str] = ()


def _card(record: Record) -> Card | None:
    if "facts" not in record:
        return None
    text, cells = Checked.model_validate(record), Cells(record)
    marks = [_mark(fact, cells) for fact in text.facts]
    marks += [{"verdict": "unverified", "cells": []} for _ in text.unverified]
    counts = Counter(mark["verdict"] for mark in marks) + Counter(omitted=len(text.omitted))

    def places(verdict: str) -> list[int]:
        return [place for mark in marks if mark["verdict"] == verdict for place in mark["cells"]]

    return {
        "runs": cut(text.output, [*text.facts, *text.unverified]),
        "marks": marks,
        "counts": counts,
        "table": cells.to_json(
            omitted=cells.named(text.omitted),
            unchecked=cells.named(text.unchecked),
            stated=places("supported"),
            contradicted=places("false"),
        ),
        "tags": tags(
            {
                "false fact": counts["false"],
                "unverified": counts["unverified"],
                "omits a field": counts["omitted"],
                "all supported": counts.keys() <= {"supported", "omitted"},
            }
        ),
    }


def _mark(fact: Fact, cells: Cells) -> Card:
    return fact.model_dump(exclude={"start", "end", "supported"}, exclude_none=True) | {
        "verdict": "supported" if fact.supported else "false",
        "cells": cells.find(fact.field, fact.entity) if fact.field else [],
    }


def _worst_first(cards: list[Card]) -> list[Card]:
    faults = ("false", "unverified", "omitted")
    return sorted(cards, key=lambda card: [-card["counts"][fault] for fault in faults])


def _figures(cards: list[Card]) -> list[Figure]:
    total = sum((card["counts"] for card in cards), Counter[str]())
    return [
        figure(len(cards), "text"),
        figure(total["supported"], "supported mention"),
        figure(total["false"], "false", "false"),
        figure(total["unverified"], "unverified", "unverified"),
    ]


FACTS = View("facts", "Facts", _card, _figures, _worst_first)
