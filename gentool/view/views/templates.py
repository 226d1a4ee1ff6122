"""A gallery of templates with counts and examples: those of a set, and those that texts took."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from gentool.records import Record
from gentool.view.cards import Card, Figure, Shape, View, figure
from gentool.view.views.segments import Segmented

EXAMPLES = 3
_SLOT_OR_CHARACTER = re.compile(r"\{((?:[^{}=\\]|\\.)+)=?((?:[^{}\\]|\\.)*)\}|\\?(.)", re.DOTALL)


class Listed(Shape):
    id: int
    pattern: str
    count: int | None = None
    example: str | None = None


def _card(record: Record) -> Card | None:
    if "segments" in record:
        text = Segmented.model_validate(record)
        return {
            "family": text.family,
            "template": text.template if isinstance(text.template, int) else None,
            "parts": tuple(text.wording),
            "example": "".join(segment.text for segment in text.segments),
        }
    if "pattern" in record:
        listed = Listed.model_validate(record)
        return {
            "family": str(listed.id),
            "template": listed.id,
            "parts": tuple(_parts(listed.pattern)),
            "example": listed.example,
            "count": listed.count,
        }
    return None


def _parts(pattern: str) -> Iterator[tuple[str, str | None]]:
    words = ""
    for field, wording, character in _SLOT_OR_CHARACTER.findall(pattern):
        if field:
            yield from ((words, None), (wording, re.sub(r"\\(.)", r"\1", field)))
        words = "" if field else words + character
    yield words, None


def _by_template(cards: list[Card]) -> list[Card]:
    families = defaultdict(list)
    for card in cards:
        families[card["family"]].append(card)
    merged = sorted(map(_merge, families.values()), key=lambda c: (-c["uses"], -(c["count"] or 0)))
    measure = "uses" if merged[0]["uses"] else "count"
    return [card | {"share": (card[measure] or 0) / (merged[0][measure] or 1)} for card in merged]


def _merge(family: list[Card]) -> Card:
    listed = [card for card in family if "count" in card]
    # Templates bend, so one that is not listed is shown in the wording that it took most often.
    [(parts, _)] = Counter(card["parts"] for card in listed or family).most_common(1)
    examples = dict.fromkeys(card["example"] for card in family if card["example"])
    return {
        "family": family[0]["family"],
        "template": family[0]["template"],
        "parts": parts,
        "examples": list(examples)[:EXAMPLES],
        "count": listed[0]["count"] if listed else None,
        "uses": len(family) - len(listed),
        "tags": list(dict.fromkeys(field for _, field in parts if field is not None)),
    }


def _figures(cards: list[Card]) -> list[Figure]:
    fields = {field for card in cards for field in card["tags"]}
    return [figure(len(cards), "template"), figure(len(fields), "field")]


TEMPLATES = View("templates", "Templates", _card, _figures, _by_template)
