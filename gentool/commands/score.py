"""`score`: how close outputs are to their references."""

from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from itertools import islice, zip_longest

from gentool.metrics.metric import Metric, Pair, WeightedMetric
from gentool.records import (
    STOP,
    GentoolError,
    OnError,
    Record,
    RecordError,
    attempt,
    map_batches,
    map_records,
    targets_of,
    text_of,
)

# Each metric's class in `gentool.metrics`, imported only when asked for, and the settings it takes.
METRICS: dict[str, tuple[str, ...]] = {
    "bleu": ("sacre.Bleu", "lowercase", "tokenize"),
    "chrf": ("sacre.Chrf", "lowercase"),
    "nist": ("nist.Nist", "tokenize"),
    "cider": ("coco.Cider",),
    "coco-rouge": ("coco.CocoRouge",),
    "rouge": ("rouge.Rouge",),
    "squad": ("squad.Squad",),
    "exact": ("edit.Exact", "lowercase", "tokenize"),
    "edit": ("edit.Edit", "lowercase", "tokenize"),
    "image-match": ("image_match.ImageMatch",),
}
_BATCH = 4000


def score(
    records: Iterable[Record],
    metrics: Sequence[str],
    *,
    lowercase: bool = False,
    tokenize: str = "13a",
    on_error: OnError = STOP,
) -> Record:
    """One summary of the corpus. A failed record counts as an empty output, and in `errors`."""
    panel = _Panel(metrics, lowercase, tokenize)
    totals: dict[Metric, list[float]] = {}
    errors = 0

    def as_empty(record: Record) -> Pair:
        nonlocal errors
        errors += 1
        return "", panel.references_if_any(record)

    pairs = map_records(panel.survey(records), panel.pair, on_error=on_error, if_failed=as_empty)
    while batch := list(islice(pairs, _BATCH)):
        known = [pair for pair in batch if pair[1]]
        for metric in panel.metrics.values():
            rows = metric.batch_statistics(known)
            rows += [metric.statistics_without_reference() for _ in range(len(batch) - len(known))]
            totals[metric] = [*map(sum, zip_longest(totals.get(metric, ()), *rows, fillvalue=0))]
    if not totals:
        raise GentoolError("there are no records to score; check the command that feeds this one")

    summary: Record = {}
    for metric, total in totals.items():
        summary |= _named(metric, metric.corpus_scores(total))
    signatures = {name.replace("-", "_"): each.signature for name, each in panel.metrics.items()}
    return summary | {"errors": errors, "signatures": signatures}


def score_each(
    records: Iterable[Record],
    metrics: Sequence[str],
    *,
    lowercase: bool = False,
    tokenize: str = "13a",
    on_error: OnError = STOP,
) -> Iterator[Record]:
    """Each record with its own scores."""
    panel = _Panel(metrics, lowercase, tokenize)

    def annotate(batch: list[Record]) -> list[Record | RecordError]:
        pairs = [attempt(panel.pair, record) for record in batch]
        scores = iter(panel.scores([pair for pair in pairs if not isinstance(pair, RecordError)]))
        return [
            pair if isinstance(pair, RecordError) else record | next(scores)
            for record, pair in zip(batch, pairs, strict=True)
        ]

    return map_batches(panel.survey(records), annotate, size=_BATCH, on_error=on_error)


class _Panel:
    """The metrics of one run."""

    def __init__(self, names: Sequence[str], lowercase: bool, tokenize: str) -> None:
        if not names or not METRICS.keys() >= set(names):
            raise GentoolError(f"cannot score {list(names)}; choose among {', '.join(METRICS)}")
        settings = {"lowercase": lowercase, "tokenize": tokenize}
        self.metrics: dict[str, Metric] = {}
        for name in names:
            path, *taken = METRICS[name]
            module, class_name = path.split(".")
            build = getattr(import_module(f"gentool.metrics.{module}"), class_name)
            self.metrics[name] = build(*(settings[setting] for setting in taken))
        self._takes_blank_target = all(
            metric.takes_blank_target for metric in self.metrics.values()
        )

    def survey(self, records: Iterable[Record]) -> Iterable[Record]:
        """The same records, held in memory if a metric had to see them first."""
        for metric in self.metrics.values():
            if isinstance(metric, WeightedMetric):
                records = list(records)
                metric.survey(self.references_if_any(record) or [""] for record in records)
        return records

    def scores(self, pairs: list[Pair]) -> list[Record]:
        scores: list[Record] = [{} for _ in pairs]
        for metric in self.metrics.values():
            for own, statistics in zip(scores, metric.batch_statistics(pairs), strict=True):
                own |= _named(metric, metric.record_scores(statistics))
        return scores

    def pair(self, record: Record) -> Pair:
        return text_of(record, "output"), self._references(record)

    def references_if_any(self, record: Record) -> list[str]:
        references = attempt(self._references, record)
        return [] if isinstance(references, RecordError) else references

    def _references(self, record: Record) -> list[str]:
        is_blank = self._takes_blank_target and record.get("target") in ("", [], [""])
        return [""] if is_blank else targets_of(record)


def _named(metric: Metric, scores: list[float]) -> Record:
    pairs = zip(metric.keys, scores, strict=True)
    return {key: round(score, metric.decimals) for key, score in pairs}
