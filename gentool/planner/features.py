"""What the networks are told about an entity, and about each point in a sentence."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import torch
from torch import Tensor

from gentool.planner.sheet import ABSENT, Sheet, Traits, amount, compare
from gentool.planner.tokens import cast_of
from gentool.records import Cell

Feature = tuple[str, str]
"""A question and its answer, such as ("next rank", "first")."""

MIN_COUNT = 5


class Situation(NamedTuple):
    """A sentence that is to be said."""

    whole: list[Feature]
    points: list[list[Feature]]
    """Before each cell, and after the last."""


class Features:
    """The features that training met often enough, numbered from 1."""

    def __init__(self, known: Iterable[Sequence[str]]) -> None:
        self.known = [(question, answer) for question, answer in known]
        self._ids = {feature: index for index, feature in enumerate(self.known, 1)}

    @classmethod
    def learn(cls, bags: Iterable[Iterable[Feature]]) -> "Features":
        counts = Counter(feature for bag in bags for feature in bag)
        return cls(sorted(feature for feature, count in counts.items() if count >= MIN_COUNT))

    def __len__(self) -> int:
        return len(self.known) + 1

    def ids(self, bag: Iterable[Feature]) -> list[int]:
        return [index for index in map(self._ids.get, bag) if index]


def multi_hot(ids: Tensor, size: int) -> Tensor:
    """[..., bag] ids, padded with 0, to [..., size]."""
    hot = torch.zeros(*ids.shape[:-1], size, device=ids.device).scatter_(-1, ids.long(), 1.0)
    hot[..., 0] = 0
    return hot


def profile(sheet: Sheet, entity: str) -> list[Feature]:
    """Everything about an entity's row."""
    return [
        feature
        for key, traits in sheet.traits[entity].items()
        for feature in _profiled(key, traits)
    ]


def situate(sheet: Sheet, keys: Sequence[str], plan: Sequence[Sequence[Cell]]) -> list[Situation]:
    """Each sentence of a plan. `keys` are all the fields that an entity might have."""
    return [
        Situation(
            [*_subject(sheet, keys, cells), *_discourse(sheet, cells, plan[:place])],
            [list(_point(sheet, cells, done)) for done in range(len(cells) + 1)],
        )
        for place, cells in enumerate(plan)
    ]


def may_be_claimed(question: str) -> bool:
    """Whether wording can be false by the answer. The rest sway only a writer's style."""
    is_style = question in ("place", "fellows described")
    return not (is_style or question.endswith(" level") or question.startswith("says "))


def _subject(sheet: Sheet, keys: Sequence[str], cells: Sequence[Cell]) -> Iterator[Feature]:
    subject = str(cells[0].entity)
    yield "entities", str(len(cast_of(sheet, cells)))
    yield from _asked("first", sheet.traits[subject][cells[0].key])
    said = {cell.key for cell in cells}
    for key in keys:
        traits = sheet.traits[subject].get(key, ABSENT)
        yield f"says {key}", str(key in said)
        if key != cells[0].key:
            yield f"subject {key} size", traits.size
        if traits.size == "text":
            yield f"subject {key} text", traits.level
        elif traits.gap:
            yield f"subject {key} gap", traits.gap
            yield f"subject {key} tops", traits.tops
    for key, traits in sheet.traits.get(sheet.heads.get(subject, ""), {}).items():
        if traits.gap:
            yield f"head {key} tops", traits.tops


def _discourse(
    sheet: Sheet, cells: Sequence[Cell], earlier: Sequence[Sequence[Cell]]
) -> Iterator[Feature]:
    subject, head = cells[0].entity, sheet.heads.get(str(cells[0].entity))
    described = {cell.entity for sentence in earlier for cell in sentence}
    yield "place", str(min(len(earlier), 2))
    yield "subject is new", str(subject not in described)
    if head:
        fellows = sum(sheet.heads.get(str(entity)) == head for entity in described)
        yield "fellows described", str(min(fellows, 3))
    if earlier:
        before = earlier[-1][0]
        are_fellows = head is not None and sheet.heads.get(str(before.entity)) == head
        yield "follows", "itself" if before.entity == subject else f"fellow: {are_fellows}"
        if are_fellows and before.key == cells[0].key:
            yield "against the fellow", _compared(cells[0], before)


def _point(sheet: Sheet, cells: Sequence[Cell], done: int) -> Iterator[Feature]:
    roles = list(dict.fromkeys(cell.entity for cell in cells))
    for side, place in (("last", done - 1), ("next", done)):
        if not 0 <= place < len(cells):
            yield f"{side} field", ""
            continue
        cell = cells[place]
        yield f"{side} field", cell.key
        yield f"{side} role", str(roles.index(cell.entity))
        yield from _asked(side, sheet.traits[str(cell.entity)][cell.key])
    if 0 < done < len(cells):
        yield "next against last", _compared(cells[done], cells[done - 1])


@lru_cache(maxsize=65_536)
def _profiled(key: str, traits: Traits) -> list[Feature]:
    return _asked(key, traits._replace(tops="", tops_group=""))  # the ranks tell as much


def _asked(about: str, traits: Traits) -> list[Feature]:
    answers = zip(traits._fields, traits, strict=True)
    return [(f"{about} {name}", answer) for name, answer in answers if answer]


def _compared(cell: Cell, other: Cell) -> str:
    number, other_number = amount(cell.value), amount(other.value)
    return "" if number is None or other_number is None else compare(number, other_number)
