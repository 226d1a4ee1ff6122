"""Answers in their passages, from `retrieve` and `qa-span`."""

from collections.abc import Sequence
from typing import Any

from gentool.records import Record
from gentool.view.cards import (
    Card,
    Figure,
    Shape,
    View,
    as_text,
    candidates,
    count_tags,
    figure,
    references,
    tags,
)
from gentool.view.marks import Span, cut


class Passage(Shape):
    text: str
    source: Any = None
    score: float | None = None


class Answered(Shape):
    question: str
    passages: Sequence[Passage | str] = ()
    context: str | None = None
    source: Any = None
    output: str | None = None
    start: int | None = None
    end: int | None = None
    score: float | None = None


def _card(record: Record) -> Card | None:
    if "question" not in record or not ("passages" in record or "start" in record):
        return None
    answer = Answered.model_validate(record)
    passages = [Passage(text=each) if isinstance(each, str) else each for each in answer.passages]
    if answer.context and all(passage.text != answer.context for passage in passages):
        passages.insert(0, Passage(text=answer.context, source=answer.source))
    spans = [Span.model_validate(record)] if answer.output and answer.start is not None else []
    return {
        "question": answer.question,
        "answer": answer.output,
        "score": answer.score,
        "passages": [
            {
                "runs": cut(passage.text, spans if passage.text == answer.context else []),
                "source": None if passage.source is None else as_text(passage.source),
                "score": passage.score,
            }
            for passage in passages
        ],
        "candidates": candidates(record),
        "references": references(record),
        "tags": tags(
            {
                "answered": answer.output,
                "no answer": answer.output == "",
                "no passage": not passages,
            }
        ),
    }


def _figures(cards: list[Card]) -> list[Figure]:
    counts = count_tags(cards)
    shown = (tag for tag in ("answered", "no answer") if counts[tag])
    return [figure(len(cards), "question"), *(figure(counts[tag], tag, tag) for tag in shown)]


ANSWERS = View("answers", "Answers", _card, _figures)
