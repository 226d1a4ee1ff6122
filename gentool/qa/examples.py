"""Questions with known answers, and unanswerable ones made out of them."""

import random
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import Generic, NamedTuple
from unicodedata import normalize

from gentool.qa.windows import Reader, T, Window, check_sizes, cut_windows, tokenize_all
from gentool.records import GentoolError, Record, RecordError, counted, notify, text_of
from gentool.records.keys import question_of
from gentool.records.table import as_whole
from gentool.retrieval.index import build_index
from gentool.retrieval.passages import Passage
from gentool.retrieval.ranking import Ranker

_LOOKALIKES = 5  # of which one becomes a question's wrong context


class Example(NamedTuple):
    question: str
    context: str
    span: tuple[int, int] | None  # the answer's characters, if the context has one


class Labelled(NamedTuple, Generic[T]):
    """A window, and its answer's first and last places among the reader's logits."""

    window: Window[T]
    start: int
    end: int


def example_of(record: Record) -> Example:
    """With the first `target` that the context holds, where `target_starts` says or else first."""
    question, context = question_of(record), text_of(record, "context")
    check_sizes(question, [context])
    if not context.strip():
        raise RecordError("'context' is empty; give the text to read")
    target = record.get("target")
    targets = target if isinstance(target, list) else [text_of(record, "target")]
    if not all(isinstance(text, str) for text in targets):
        raise RecordError("'target' is not text; give a string or a list of strings")
    starts = record.get("target_starts") or [None] * len(targets)
    if not isinstance(starts, list) or len(starts) != len(targets):
        raise RecordError(
            "'target_starts' does not match 'target'; give a list, an offset for each"
        )
    for given, place in zip(targets, map(as_whole, starts), strict=True):
        text, start = normalize("NFC", given), place
        if isinstance(place, int) and place > 0:
            start = len(normalize("NFC", record["context"][:place]))
        answer = text.strip()
        if answer and answer in context:
            if start is None:
                start = _find(answer, context)
            elif isinstance(start, int) and start >= 0 and context.startswith(text, start):
                start += text.index(answer)
            else:
                raise RecordError(f"{text[:40]!r} is not at {place}; mend or drop 'target_starts'")
            return Example(question, context, (start, start + len(answer)))
    if any(text.strip() for text in targets):
        raise RecordError(
            "'target' is not in 'context'; copy it exactly, or give \"\" for no answer"
        )
    return Example(question, context, None)


def _find(answer: str, context: str) -> int:
    """As a whole word if it can be: "8" is not the one in "1858"."""
    start = context.find(answer)
    while start >= 0:
        end = start + len(answer)
        if not (context[start - 1 : start].isalnum() or context[end : end + 1].isalnum()):
            return start
        start = context.find(answer, start + 1)
    return context.find(answer)


def unanswerable(examples: Sequence[Example], share: float, seed: int) -> list[Example]:
    """A share of the questions, each with a context that looks right but lacks its answer."""
    rng = random.Random(seed)
    answered = [(each, each.context[slice(*each.span)].lower()) for each in examples if each.span]
    chosen = rng.sample(answered, round(share * len(answered)))
    if not chosen:
        return []
    contexts = list(dict.fromkeys(example.context for example in examples))
    index = build_index((Passage(text, None, 0) for text in contexts), "bm25")
    ranked = Ranker(index, _LOOKALIKES, rerank=False)([each.question for each, _ in chosen])
    made = []
    for (example, answer), hits in zip(chosen, ranked, strict=True):
        # One drawn at random too, or the reader would never meet a wholly unrelated text.
        others = [*(contexts[place] for place, _ in hits), rng.choice(contexts)]
        if wrong := [text for text in others if answer not in text.lower()]:
            made.append(Example(example.question, rng.choice(wrong), None))
    return made


def label_windows(reader: Reader[T], examples: Sequence[Example]) -> list[Labelled[T]]:
    tokens = tokenize_all(reader, (text for each in examples for text in each[:2]))
    labelled: list[Labelled[T]] = []
    left_out = 0
    for question, context, span in examples:
        try:
            windows = cut_windows(tokens[question], tokens[context], reader.capacity)
        except RecordError:
            left_out += 1
        else:
            labelled += _label(windows, span)
    if examples and not labelled:
        raise GentoolError("every question is too long for the reader; shorten them")
    if left_out:
        notify(f"left out {counted(left_out, 'question')} of over {reader.capacity // 2} tokens")
    return labelled


def cropped(labelled: Labelled[T], length: int, slide: float) -> Labelled[T]:
    """At most `length` tokens around the answer. `slide`, from 0 to 1, says which of them."""
    window, start, end = labelled
    spare = window.stop - window.first - length
    room = length - (end - start + 1)
    if spare <= 0 or room < 0:
        return labelled
    # The words that point to an answer are beside it, so it stays clear of both cuts.
    skip = start - 1 - round(room * (0.25 + slide / 2)) if start else round(spare * slide)
    skip = min(max(skip, 0), spare)
    window = window._replace(first=window.first + skip, stop=window.first + skip + length)
    return Labelled(window, start - skip, end - skip) if start else Labelled(window, 0, 0)


def _label(windows: list[Window[T]], span: tuple[int, int] | None) -> Iterator[Labelled[T]]:
    """A window that lacks the whole answer is labelled 0, for "no answer"."""
    for window in windows:
        first = last = -1
        if span:
            spans = window.context.spans
            first = bisect_right(spans, span[0], key=lambda token: token[1])
            last = bisect_right(spans, span[1] - 1, key=lambda token: token[0]) - 1
        if window.first <= first <= last < window.stop:
            yield Labelled(window, 1 + first - window.first, 1 + last - window.first)
        else:
            yield Labelled(window, 0, 0)
