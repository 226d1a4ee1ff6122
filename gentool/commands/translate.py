"""`translate`: a model's best text for each source, or the likelihood of its reference."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from gentool.commands.models import given, open_writer, planner_folder
from gentool.records import (
    STOP,
    GentoolError,
    OnError,
    Record,
    RecordError,
    counted,
    has_failed,
    map_batches,
    notify,
)
from gentool.search.ensemble import Ensemble
from gentool.search.translation import Translator
from gentool.storage import ModelFolder

BATCH = 2048

Model = Path | str
Process = Callable[[list[Record]], Sequence[Record | RecordError]]


def translate(
    records: Iterable[Record],
    model: Model | Sequence[Model],
    *,
    beam: int | None = None,
    n_best: int = 1,
    length_penalty: float | None = None,
    coverage_penalty: float | None = None,
    min_length: int | None = None,
    max_length: int | None = None,
    block_ngrams: int | None = None,
    margin: float | None = None,
    expert: int | None = None,
    truncate: bool = False,
    score_target: bool = False,
    trace: bool = False,
    neighbors: Iterable[Record] | None = None,
    on_error: OnError = STOP,
) -> Iterator[Record]:
    """Each record with `output` and `score`. Several models are an ensemble.

    Whatever is None follows the model's own settings. `neighbors` are training records, and imply
    `trace`.
    """
    models = [model] if isinstance(model, str | Path) else list(model)
    search = given(
        beam=beam,
        n_best=n_best if n_best > 1 else None,
        length_penalty=length_penalty,
        coverage_penalty=coverage_penalty,
        min_length=min_length,
        max_length=max_length,
        block_ngrams=block_ngrams,
        margin=margin,
    )

    @cache
    def load() -> Process:
        if not models[1:] and (folder := planner_folder(models[0])):
            flags = {"expert": expert, "truncate": truncate, "score_target": score_target}
            flags |= {"trace": trace, "neighbors": neighbors is not None}
            return _planner(folder, search | {name: on for name, on in flags.items() if on})
        members = [open_writer(each, expert) for each in models]
        writer = Ensemble(members) if members[1:] else members[0]
        translator = Translator(writer, replace(writer.decoding, **search), truncate)
        if trace or neighbors is not None:
            from gentool.commands.tracing import open_tracer

            tracer = open_tracer(writer, members[0], translator.how, neighbors)
            translator = replace(translator, tracer=tracer)
        return translator.score_targets if score_target else translator.translate

    results = map_batches(records, lambda batch: load()(batch), size=BATCH, on_error=on_error)
    return _summarised(results, score_target)


def _planner(folder: ModelFolder, options: dict[str, Any]) -> Process:
    from gentool.planner.author import Author

    if others := sorted(options.keys() - {"beam"}):
        raise GentoolError(f"a planner has no --{others[0].replace('_', '-')}; leave it out")
    return Author(folder, options.get("beam"))


def _summarised(results: Iterable[Record], score_target: bool) -> Iterator[Record]:
    counts: Counter[str] = Counter()
    log_likelihood = 0.0
    for record in results:
        if not has_failed(record):
            counts.update(
                key for key in ("truncated", "windows", "omitted", "doubtful") if record.get(key)
            )
            if score_target:
                counts["tokens"] += _total(record["tokens"])
                log_likelihood += _total(record["log_likelihood"])
        yield record
    for key, what in {
        "truncated": "had a source or an output cut to fit",
        "windows": "had a long text, which was read in windows",
        "omitted": "had fields or characters that the model never learned",
        "doubtful": "had a sentence unlike any in training, which may be clumsy or false",
    }.items():
        if counts[key]:
            notify(f"{counted(counts[key], 'record')} {what}; see {key!r} with --format jsonl")
    if counts["tokens"]:
        perplexity = math.exp(-log_likelihood / counts["tokens"])
        notify(f"perplexity {perplexity:,.2f} over {counted(counts['tokens'], 'token')}")


def _total(figure: Any) -> Any:
    return sum(figure) if isinstance(figure, list) else figure
