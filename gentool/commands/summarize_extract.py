"""`summarize-extract`: the sentences of each text that say the most."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Literal

from gentool.records import (
    STOP,
    GentoolError,
    OnError,
    Record,
    counted,
    map_each,
    notify,
    targets_of,
)
from gentool.storage import open_model
from gentool.summarize.document import Document, document_of
from gentool.summarize.heuristics import Weights, central, lead, luhn
from gentool.summarize.selection import Limit, select, select_first

Method = Literal["central", "luhn", "lead", "oracle"]


def summarize_extract(
    records: Iterable[Record],
    *,
    model: Path | str | None = None,
    method: Method | None = None,
    sentences: int | None = None,
    words: int | None = None,
    ratio: float | None = None,
    threshold: float | None = None,
    weights: Weights | None = None,
    keep_stop_words: bool = False,
    on_error: OnError = STOP,
) -> Iterator[Record]:
    """Each record with `output`, a sentence a line, and `sentences`, their offsets and scores.

    Every limit that is given holds. With none, a summary has three sentences.
    """
    if model is not None and method:
        raise GentoolError("give only one of --model and --method")
    if (weights or keep_stop_words) and method != "luhn":
        raise GentoolError("--weights and --keep-stop-words are Luhn's; add --method luhn")
    limit = Limit(sentences, words, ratio, threshold)
    scorer = cache(lambda: central if model is None else _open(model))
    unmet = 0

    def choose(document: Document, record: Record) -> tuple[list[int], list[float]]:
        if method == "oracle":
            from gentool.summarize.oracle import oracle  # its stemmer is slow to import

            return oracle(document, targets_of(record), limit)[:2]
        if method == "lead":
            scores = lead(document)
            return select_first(document, scores, limit), scores
        scores = luhn(document, weights or "count") if method == "luhn" else scorer()(document)
        return select(document, scores, limit), scores

    def summarize(record: Record) -> Record:
        nonlocal unmet
        scorer()  # a wrong --model is an error even if every text is empty
        document = document_of(record, stop_words=not keep_stop_words)
        chosen, scores = choose(document, record) if len(document) else ([], [])
        unmet += len(document) > 0 and not chosen
        found = []
        for index in chosen:
            start, end = document.spans[index]
            which = {"document": document.parts[index]} if isinstance(record["text"], list) else {}
            found.append(which | {"start": start, "end": end, "score": round(scores[index], 4)})
        output = "\n".join(map(document.verbatim, chosen))
        return record | {"output": output, "sentences": found}

    yield from map_each(records, summarize, on_error=on_error)
    if unmet:
        notify(f"{counted(unmet, 'text')} got an empty summary, as no sentence met the limits")


def _open(model: Path | str) -> Callable[[Document], list[float]]:
    folder = open_model(model, "extractor")
    if folder.config["arch"] == "bayes":
        from gentool.summarize.bayes import Bayes

        return Bayes.load(folder)
    from gentool.summarize.extractor import Extractor

    return Extractor.load(folder)
