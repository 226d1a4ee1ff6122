"""What every view is, and the parts that its cards share."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Generic, NamedTuple, TypeVar

from pydantic import BaseModel, TypeAdapter

from gentool.records import Record
from gentool.records.codec import format_json

Item = TypeVar("Item")
Card = dict[str, Any]
"""What the page needs to draw one item. Its `tags` are the filters that find it."""
Figure = tuple[str, str]
"""A number and its label, for the head of a tab."""


class Shape(BaseModel, allow_inf_nan=False):
    """The keys that a view reads. One NaN would keep a browser from parsing any of the data."""


class Candidate(Shape):
    output: str
    score: float | None = None


_CANDIDATES = TypeAdapter(list[Candidate])


class View(NamedTuple, Generic[Item]):
    name: str
    title: str
    card: Callable[[Item], Card | None]
    """None for an item that is not its concern. It raises if a record's keys are malformed."""
    figures: Callable[[list[Card]], list[Figure]]
    arrange: Callable[[list[Card]], list[Card]] = list

    def tab(self, cards: list[Card]) -> Card:
        cards = self.arrange(cards)
        return {
            "name": self.name,
            "title": self.title,
            "figures": self.figures(cards),
            "filters": count_tags(cards).most_common(),
            "cards": cards,
        }


def figure(count: int, noun: str, plural: str = "") -> Figure:
    return f"{count:,}", noun if count == 1 else plural or f"{noun}s"


def tags(conditions: dict[str, object]) -> list[str]:
    return [tag for tag, holds in conditions.items() if holds]


def count_tags(cards: Iterable[Card]) -> Counter[str]:
    return Counter(tag for card in cards for tag in card["tags"])


def as_text(value: Any) -> str:
    """JavaScript would round a long number, and respell 12.50."""
    return value if isinstance(value, str) else format_json(value)


def numbers(record: Record) -> dict[str, str]:
    """The record's scores and counts."""
    found = (key for key, value in record.items() if isinstance(value, int | float))
    return {k: as_text(record[k]) for k in found if k != "id" and not isinstance(record[k], bool)}


def references(record: Record) -> list[str]:
    target = record.get("target") or []
    return [as_text(each) for each in (target if isinstance(target, list) else [target])]


def candidates(record: Record) -> list[Card]:
    """What `--n-best` added."""
    listed = record.get("n_best") or record.get("alternatives") or []
    return [each.model_dump() for each in _CANDIDATES.validate_python(listed)]


def flatten(record: Record, path: str = "") -> Iterator[tuple[str, str]]:
    """Each value as text, under its dotted path."""
    for key, value in record.items():
        if isinstance(value, dict) and value:
            yield from flatten(value, f"{path}{key}.")
        elif isinstance(value, list) and value and all(isinstance(item, str) for item in value):
            yield f"{path}{key}", "\n".join(value)
        else:
            yield f"{path}{key}", as_text(value)
