"""`score`: how close outputs are to their references."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import zip_longest

from gentool.metrics.coco import Cider, CocoRouge
from gentool.metrics.metric import Metric, WeightedMetric
from gentool.metrics.nist import Nist
from gentool.metrics.sacre import Bleu, Chrf
from gentool.records import (
    STOP,
    GentoolError,
    OnError,
    Record,
    RecordError,
    attempt,
    map_each,
    map_records,
    targets_of,
    text_of,
)

METRICS: dict[str, Callable[[bool, str], Metric]] = {
    "bleu": lambda lowercase, tokenize: Bleu(lowercase, tokenize),
    "chrf": lambda lowercase, tokenize: Chrf(lowercase),
    "nist": lambda lowercase, tokenize: Nist(tokenize),
    "cider": lambda lowercase, tokenize: Cider(),
    "coco-rouge": lambda lowercase, tokenize: CocoRouge(),
}


def score(
    records: Iterable[Record],
    metrics: Sequence[str],
    *,
    lowercase: bool = False,
    tokenize: str = "13a",
    on_error: OnError = STOP,
) -> Record:
    """One summary of the corpus. A failed record counts as an empty output, and in `errors`."""
    scorers, records = _prepare(records, metrics, lowercase, tokenize)
    totals: dict[str, list[float]] = {}
    errors = 0

    def as_empty(record: Record) -> tuple[str, list[str]]:
        nonlocal errors
        errors += 1
        return "", _references_if_any(record)

    for output, references in map_records(records, _pair, on_error=on_error, if_failed=as_empty):
        for key, scorer in scorers.items():
            statistics = scorer.statistics(output, references)
            totals[key] = [*map(sum, zip_longest(totals.get(key, ()), statistics, fillvalue=0))]
    if not totals:
        raise GentoolError("there are no records to score; check the command that feeds this one")
    return {
        **{
            key: round(each.corpus_score(totals[key]), each.decimals)
            for key, each in scorers.items()
        },
        "errors": errors,
        "signatures": {key: scorer.signature for key, scorer in scorers.items()},
    }


def score_each(
    records: Iterable[Record],
    metrics: Sequence[str],
    *,
    lowercase: bool = False,
    tokenize: str = "13a",
    on_error: OnError = STOP,
) -> Iterator[Record]:
    """Each record with its own scores."""
    scorers, records = _prepare(records, metrics, lowercase, tokenize)

    def annotate(record: Record) -> Record:
        pair = _pair(record)
        return record | {
            key: round(scorer.record_score(scorer.statistics(*pair)), scorer.decimals)
            for key, scorer in scorers.items()
        }

    return map_each(records, annotate, on_error=on_error)


def _prepare(
    records: Iterable[Record], metrics: Sequence[str], lowercase: bool, tokenize: str
) -> tuple[dict[str, Metric], Iterable[Record]]:
    """The scorers by their keys, and the records, held in memory if a scorer had to survey them."""
    if not metrics or not METRICS.keys() >= set(metrics):
        raise GentoolError(f"cannot score {list(metrics)}; choose among {', '.join(METRICS)}")
    scorers = {name.replace("-", "_"): METRICS[name](lowercase, tokenize) for name in metrics}
    for scorer in scorers.values():
        if isinstance(scorer, WeightedMetric):
            records = list(records)
            scorer.survey(map(_references_if_any, records))
    return scorers, records


def _pair(record: Record) -> tuple[str, list[str]]:
    return text_of(record, "output"), targets_of(record)


def _references_if_any(record: Record) -> list[str]:
    references = attempt(targets_of, record)
    return [""] if isinstance(references, RecordError) else references
