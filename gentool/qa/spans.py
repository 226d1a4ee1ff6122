"""From start and end logits to answers, on one scale across windows and passages.

A span's odds are its probability over that of "no answer" in the same window. The softmax
denominators of equations 7.1 and 7.2 cancel in that ratio, so any two windows can be compared.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from torch import Tensor
from torch.nn import functional as F

from gentool.qa.windows import IMPOSSIBLE

CANDIDATES = 50  # from each window


class Candidate(NamedTuple):
    """Tokens `first` to `last` of a window's context."""

    first: int
    last: int
    log_odds: float


class Answer(NamedTuple):
    """`text` is characters `start` up to `end` of a passage. No answer has no passage."""

    text: str
    passage: int | None
    start: int
    end: int
    score: float


def best_spans(logits: Tensor, max_tokens: int) -> list[list[Candidate]]:
    """Each window's best spans that end after they start, and within `max_tokens`."""
    starts, ends = (logits[:, 1:] - logits[:, :1]).unbind(-1)
    width = min(max_tokens, starts.shape[1])
    ahead = F.pad(ends, (0, width - 1), value=IMPOSSIBLE).unfold(1, width, 1)
    scores = (starts[..., None] + ahead).flatten(1)  # [windows, first × length]
    best, places = scores.topk(min(CANDIDATES, scores.shape[1]))
    return [
        [
            Candidate(place // width, place // width + place % width, score)
            for place, score in zip(*row, strict=True)
            if score > IMPOSSIBLE / 2
        ]
        for row in zip(places.tolist(), best.tolist(), strict=True)
    ]


def rank_answers(found: Iterable[Answer], may_abstain: bool) -> list[Answer]:
    """Distinct texts, best first. Scores come in as log odds, and go out as probabilities.

    A span that two windows saw counts once. A text in several places has the sum of their odds.
    """
    spans: dict[tuple[int | None, int, int], Answer] = {}
    for answer in sorted(found, key=lambda answer: -answer.score):
        spans.setdefault((answer.passage, answer.start, answer.end), answer)
    answers = list(spans.values())
    if may_abstain or not answers:
        answers.append(Answer("", None, 0, 0, 0.0))
    highest = max(answer.score for answer in answers)
    odds: dict[str, float] = defaultdict(float)
    best: dict[str, Answer] = {}
    for answer in answers:
        odds[answer.text] += math.exp(answer.score - highest)
        best.setdefault(answer.text, answer)
    total = sum(odds.values())
    ranked = sorted(odds, key=lambda text: -odds[text])
    return [Answer(*best[text][:-1], odds[text] / total) for text in ranked]
