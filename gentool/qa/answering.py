"""Answering a batch of questions, each from its own passages."""

from collections.abc import Iterator, Sequence
from typing import Generic, NamedTuple

import torch

from gentool.qa.spans import Answer, Candidate, best_spans, rank_answers
from gentool.qa.windows import Reader, T, Window, cut_windows, tokenize_all
from gentool.records import RecordError, attempt
from gentool.text.accents import Composed

# The log odds that a passage would lose if its retrieval score were 0 and not the best one's.
RETRIEVAL_WEIGHT = 10.0
BATCH_TOKENS = {"cpu": 1024, "cuda": 32_768}  # a CPU is fastest while the states fit its cache


class Question(NamedTuple):
    text: str
    passages: list[Composed]
    relevance: list[float]  # each passage's retrieval score, as a share of the best one's


class Answerer(Generic[T]):
    def __init__(
        self, reader: Reader[T], device: torch.device, may_abstain: bool, max_tokens: int
    ) -> None:
        self.reader, self.may_abstain, self.max_tokens = reader, may_abstain, max_tokens
        self.batch_tokens = BATCH_TOKENS[device.type]

    def __call__(self, questions: Sequence[Question]) -> list[list[Answer] | RecordError]:
        """Each question's answers, best first."""
        texts = [question.text for question in questions]
        texts += [passage.text for question in questions for passage in question.passages]
        tokens = tokenize_all(self.reader, texts)

        def cut(question: Question) -> list[tuple[int, Window[T]]]:
            asked = tokens[question.text]
            return [
                (place, window)
                for place, passage in enumerate(question.passages)
                for window in cut_windows(asked, tokens[passage.text], self.reader.capacity)
            ]

        plans = [attempt(cut, question) for question in questions]
        windows = [window for plan in plans if isinstance(plan, list) for _, window in plan]
        spans = iter(self._read(windows))

        def answers(question: Question, plan: list[tuple[int, Window[T]]]) -> list[Answer]:
            found = [a for place, w in plan for a in _located(question, place, w, next(spans))]
            return rank_answers(found, self.may_abstain)

        return [
            plan if isinstance(plan, RecordError) else answers(question, plan)
            for question, plan in zip(questions, plans, strict=True)
        ]

    @torch.no_grad()
    def _read(self, windows: list[Window[T]]) -> list[list[Candidate]]:
        order = sorted(range(len(windows)), key=lambda place: -windows[place].size)
        spans: dict[int, list[Candidate]] = {}
        while len(spans) < len(order):
            rows = max(self.batch_tokens // windows[order[len(spans)]].size, 1)
            batch = order[len(spans) : len(spans) + rows]
            logits = self.reader([windows[place] for place in batch])
            spans.update(zip(batch, best_spans(logits, self.max_tokens), strict=True))
        return [spans[place] for place in range(len(windows))]


def _located(
    question: Question, passage: int, window: Window[T], candidates: list[Candidate]
) -> Iterator[Answer]:
    composed, spans = question.passages[passage], window.context.spans
    prior = RETRIEVAL_WEIGHT * (question.relevance[passage] - 1)
    for first, last, log_odds in candidates:
        start, end = composed.span(spans[window.first + first][0], spans[window.first + last][1])
        # Some tokenisers keep white space in their tokens.
        answer = composed.original[start:end].lstrip()
        if answer:
            start, answer = end - len(answer), answer.rstrip()
            yield Answer(answer, passage, start, start + len(answer), log_odds + prior)
