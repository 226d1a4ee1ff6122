"""A source and its outputs, from `translate` or `sample`, with their traces where they have any."""

from collections import defaultdict

from gentool.records import Record
from gentool.records.codec import format_json
from gentool.view.cards import (
    Candidate,
    Card,
    Figure,
    Shape,
    View,
    candidates,
    count_tags,
    figure,
    numbers,
    references,
    tags,
)
from gentool.view.marks import differences
from gentool.view.tables import Cells
from gentool.view.trace import Part

SOURCE_KEYS = ("text", "question", "context", "table", "image")
MAX_RUNS = 6  # side by side; further runs of the input begin another card
UNSURE = 0.2


class Written(Candidate):
    text: str | None = None
    question: str | None = None
    context: str | None = None
    image: str | None = None
    prefix: str | None = None


class Traced(Shape):
    trace: list[Part]


def _card(record: Record) -> Card | None:
    if "output" not in record:
        return None
    written = Written.model_validate(record)
    return {
        "input": format_json({key: record[key] for key in SOURCE_KEYS if key in record}),
        "source": {
            "texts": [text for text in (written.question, written.context, written.text) if text],
            "table": Cells(record).to_json() if "table" in record else None,
            "image": _picture(record) if written.image else None,
        },
        "references": references(record),
        "run": {
            "output": written.output,
            "prefix": written.prefix,
            "score": written.score,
            "numbers": list(numbers(record).items()),
            "candidates": candidates(record),
        },
        "tags": tags({"truncated": record.get("truncated"), "empty": not written.output}),
    }


def _picture(record: Record) -> Card:
    from gentool.view.pictures import picture  # slow to import, and most pages have no image

    return picture(record)


def _traced_card(record: Record) -> Card | None:
    if "trace" not in record or (card := _card(record)) is None:
        return None
    parts = Traced.model_validate(record).trace
    cells = Cells(record)
    for token in (token for part in parts for token in part.source):
        token.field = token.field and cells.spelling(token.field)
    lowest = min((step.probability for part in parts for step in part.steps), default=1.0)
    trace = [
        part.model_dump(by_alias=True, exclude_none=True) | {"again": _again(record, part, place)}
        for place, part in enumerate(parts)
    ]
    card["run"] |= {"trace": trace, "lowest": lowest}
    card["tags"] += tags({f"a token under {UNSURE:.0%}": lowest < UNSURE})
    return card


def _again(record: Record, part: Part, place: int) -> str | None:
    """The record that repeats one part's search. A `prefix` steers only the first of a text."""
    if place > 0:
        text = "".join(token.text for token in part.source)
        return format_json({"text": text}) if text else None
    return format_json({key: record[key] for key in ("id", *SOURCE_KEYS) if key in record})


def _side_by_side(cards: list[Card]) -> list[Card]:
    by_input = defaultdict(list)
    for card in cards:
        by_input[card["number"] if card["input"] == "{}" else card["input"]].append(card)
    return [
        _compare(same[start : start + MAX_RUNS])
        for same in by_input.values()
        for start in range(0, len(same), MAX_RUNS)
    ]


def _compare(cards: list[Card]) -> Card:
    """Each run is marked against the first, and the first against the second."""
    outputs = [card["run"]["output"] for card in cards]
    rivals = [*outputs[1:2], *outputs[:1] * len(cards)]
    runs = [
        card["run"] | {"origin": card["origin"], "marked": differences(output, rival)}
        for card, output, rival in zip(cards, outputs, rivals, strict=False)
    ]
    compared = tags({"several runs": len(runs) > 1, "runs differ": len(set(outputs)) > 1})
    return {key: value for key, value in cards[0].items() if key not in ("input", "run")} | {
        "runs": runs,
        "tags": list(dict.fromkeys(tag for card in cards for tag in card["tags"])) + compared,
    }


def _figures(cards: list[Card]) -> list[Figure]:
    outputs, differ = sum(len(card["runs"]) for card in cards), count_tags(cards)["runs differ"]
    if outputs == len(cards):
        return [figure(outputs, "output")]
    return [
        figure(len(cards), "input"),
        figure(outputs, "output"),
        figure(differ, "differs", "differ"),
    ]


TRACES = View("traces", "Traces", _traced_card, _figures, _side_by_side)
OUTPUTS = View("outputs", "Outputs", _card, _figures, _side_by_side)
