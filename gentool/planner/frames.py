"""Sentences of the training texts, kept to be said again with other cells."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from gentool.planner.features import Feature, Situation
from gentool.records import Cell

MAX_FRAMES = 150
"""Of one shape."""


class Frame(NamedTuple):
    tokens: list[int]
    uses: int
    standings: list[str]
    """How the subject stood, each time that a writer used it."""


def shape_of(cells: Sequence[Cell]) -> str:
    """The fields in order, each with the role of its entity."""
    roles = list(dict.fromkeys(cell.entity for cell in cells))
    return " ".join(f"{roles.index(cell.entity)}:{cell.key}" for cell in cells)


def standing_of(situation: Situation) -> str:
    return " ".join(answer for feature in situation.whole if (answer := _standing(feature)))


def learn_frames(
    sentences: Iterable[tuple[Sequence[Cell], Situation, Sequence[int]]],
) -> dict[str, list[Frame]]:
    uses: dict[str, Counter[tuple[int, ...]]] = defaultdict(Counter)
    standings = defaultdict(set)
    for cells, situation, tokens in sentences:
        uses[shape_of(cells)][tuple(tokens)] += 1
        standings[tuple(tokens)].add(standing_of(situation))
    return {
        shape: [Frame(list(t), n, sorted(standings[t])) for t, n in counts.most_common(MAX_FRAMES)]
        for shape, counts in uses.items()
    }


def _standing(feature: Feature) -> str:
    question, answer = feature
    is_telling = question in ("first size", "first rank_in_group", "first tops_its_like")
    return answer if is_telling or question.endswith(" text") else ""
