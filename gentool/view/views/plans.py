"""A planner's sentences, each with the cells that were chosen for it."""

from gentool.records import Record
from gentool.text.sentences import split_sentences
from gentool.view.cards import Card, Figure, Shape, View, figure, references
from gentool.view.tables import CellName, Cells


class Planned(Shape):
    output: str
    plan: list[list[CellName]]


def _card(record: Record) -> Card | None:
    if "plan" not in record:
        return None
    text, cells = Planned.model_validate(record), Cells(record)
    plan, sentences = [cells.named(names) for names in text.plan], split_sentences(text.output)
    planned = [place for places in plan for place in places]
    # The record does not say where its sentences end. If the count is off, none is guessed.
    paired = len(sentences) == len(plan)
    return {
        "sentences": list(zip(sentences, plan, strict=True))
        if paired
        else [(text.output, planned)],
        "table": cells.to_json(stated=planned),
        "references": references(record),
        "tags": [],
    }


def _figures(cards: list[Card]) -> list[Figure]:
    planned = sum(len(places) for card in cards for _, places in card["sentences"])
    return [figure(len(cards), "text"), figure(planned, "planned cell")]


PLANS = View("plans", "Plans", _card, _figures)
