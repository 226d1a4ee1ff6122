"""`qa-span`: the span of a context, or of one of several passages, that answers each question."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from gentool.nn.device import default_device
from gentool.qa.answering import Answerer, Question
from gentool.qa.readers import open_reader
from gentool.qa.spans import Answer
from gentool.qa.windows import check_sizes
from gentool.records import (
    STOP,
    OnError,
    Record,
    RecordError,
    attempt,
    did_you_mean,
    map_batches,
    verbatim,
)
from gentool.records.keys import question_of
from gentool.text.accents import Composed

BATCH = {"cpu": 32, "cuda": 512}


def qa_span(
    records: Iterable[Record],
    *,
    model: Path | str | None = None,
    always_answer: bool = False,
    n_best: int = 1,
    max_length: int = 30,
    on_error: OnError = STOP,
) -> Iterator[Record]:
    """Each record with `output`, `start`, `end` and `score`, and from passages, the winning one.

    `context[start:end] == output`, which is empty where the reader finds no answer.
    """
    device = default_device()
    answerer = cache(
        lambda: Answerer(open_reader(model, device), device, not always_answer, max_length)
    )

    def answer(batch: list[Record]) -> list[Record | RecordError]:
        questions = [attempt(_question, record) for record in batch]
        sound = [question for question in questions if isinstance(question, Question)]
        ranked = iter(answerer()(sound) if sound else ())
        results = (next(ranked) if isinstance(each, Question) else each for each in questions)
        return [
            result if isinstance(result, RecordError) else _annotated(record, result, n_best)
            for record, result in zip(batch, results, strict=True)
        ]

    return map_batches(records, answer, size=BATCH[device.type], on_error=on_error)


def _question(record: Record) -> Question:
    question, passages = question_of(record), record.get("passages")
    if passages is None:
        if record.get("context") is None:
            raise RecordError(
                f"the record has no 'context'{did_you_mean('context', record)} or 'passages'; "
                "add one, or pipe it through `retrieve`"
            )
        passages = [verbatim(record, "context")]
    if not isinstance(passages, list):
        raise RecordError("'passages' is not a list; give one, as `retrieve` does")
    passages = list(map(_as_object, passages))
    texts = [passage["text"] for passage in passages]
    check_sizes(question, texts)
    relevance = _relevance([passage.get("score") for passage in passages])
    return Question(question, list(map(Composed, texts)), relevance)


def _as_object(passage: Any) -> Record:
    match passage:
        case str():
            return {"text": passage}
        case {"text": str()}:
            return dict(passage)
    raise RecordError("a passage has no text; give strings, or objects with a 'text'")


def _relevance(scores: list[Any]) -> list[float]:
    """Scores count only if they look like `retrieve`'s: positive, and the best first."""
    positive = all(isinstance(score, int | float) and 0 < score < 1e30 for score in scores)
    if positive and scores == sorted(scores, reverse=True):
        return [score / scores[0] for score in scores]
    return [1.0] * len(scores)


def _annotated(record: Record, answers: list[Answer], n_best: int) -> Record:
    passages = record.get("passages")

    def keys(answer: Answer) -> Record:
        text, place, start, end, score = answer
        found = {"output": text, "start": start, "end": end, "score": float(f"{score:.4g}")}
        if passages is None:
            return found
        source = None if place is None else _as_object(passages[place]).get("source")
        return found | {"passage": place, "source": source}

    best = answers[0]
    result = {key: value for key, value in record.items() if key != "alternatives"} | keys(best)
    if passages is not None:
        result["context"] = (
            "" if best.passage is None else _as_object(passages[best.passage])["text"]
        )
    return result | {"alternatives": list(map(keys, answers[:n_best]))} if n_best > 1 else result
