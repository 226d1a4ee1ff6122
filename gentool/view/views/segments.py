"""Texts cut into segments, from `generate` and `segment-hsmm`."""

from functools import cached_property

from gentool.records import Record
from gentool.view.cards import Card, Figure, Shape, View, candidates, count_tags, figure, tags
from gentool.view.tables import CellName, Cells


class Segment(Shape):
    text: str
    state: int | None = None
    field: str | None


class Segmented(Shape):
    segments: list[Segment]
    template: int | str | None = None
    omitted: list[CellName] | None = None

    @cached_property
    def wording(self) -> list[tuple[str, str | None]]:
        """The text with a slot in place of each value: (words, None) or ("", field)."""
        parts: list[tuple[str, str | None]] = []
        for segment in self.segments:
            if segment.field is not None:
                parts.append(("", segment.field))
            elif parts and parts[-1][1] is None:
                parts[-1] = (parts[-1][0] + segment.text, None)
            else:
                parts.append((segment.text, None))
        return parts

    @property
    def family(self) -> str:
        """What the texts of one template share. A text that followed none has its wording."""
        if self.template is not None:
            return str(self.template)
        return "".join(words or f"{{{field}}}" for words, field in self.wording)


def _card(record: Record) -> Card | None:
    if "segments" not in record:
        return None
    text, cells = Segmented.model_validate(record), Cells(record)
    phrases = [
        (s.text, s.state, s.field, [] if s.field is None else cells.said_by(s.text, s.field))
        for s in text.segments
    ]
    if text.omitted is None:  # `segment-hsmm` does not list them
        omitted = cells.other_than(place for *_, places in phrases for place in places)
    else:
        omitted = cells.named(text.omitted)
    return {
        "phrases": phrases,
        "table": cells.to_json(omitted=omitted),
        "template": text.template if isinstance(text.template, int) else None,
        "family": text.family,
        "candidates": candidates(record),
        "tags": tags({"omits a field": omitted, "bent": record.get("bent") is True}),
    }


def _figures(cards: list[Card]) -> list[Figure]:
    return [
        figure(len(cards), "text"),
        figure(len({card["family"] for card in cards}), "template"),
        figure(count_tags(cards)["omits a field"], "omits a field", "omit a field"),
    ]


SEGMENTS = View("segments", "Segments", _card, _figures)
