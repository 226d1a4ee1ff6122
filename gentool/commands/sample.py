"""`sample`: texts drawn at random from a model."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path

from gentool.commands.models import given, open_writer
from gentool.nn.hardware import chosen
from gentool.records import STOP, OnError, Record, counted, map_batches, notify
from gentool.search.drawing import Drawer
from gentool.search.sampler import Sampling
from gentool.search.translation import Translator

BATCH = 1024  # samples


def sample(
    records: Iterable[Record],
    model: Path | str,
    *,
    count: int = 1,
    temperature: float | None = None,
    top_k: int | None = None,
    top_p: float | None = None,
    seed: int = 0,
    min_length: int | None = None,
    max_length: int | None = None,
    block_ngrams: int | None = None,
    on_error: OnError = STOP,
) -> Iterator[Record]:
    """Each record `count` times, with `output` and `score`. `[{}]` writes from nothing.

    Whatever is None follows the model's own settings.
    """
    limits = given(min_length=min_length, max_length=max_length, block_ngrams=block_ngrams)
    shaping = given(temperature=temperature, top_k=top_k, top_p=top_p)

    @cache
    def load() -> Drawer:
        with _exact_by_default():
            writer = open_writer(model)
        how = replace(writer.decoding, **limits)
        sampling = replace(getattr(writer, "sampling", Sampling()), **shaping)
        return Drawer(Translator(writer, how), sampling, count, seed)

    truncated, size = 0, max(1, BATCH // count)
    for record in map_batches(records, lambda batch: load()(batch), size=size, on_error=on_error):
        truncated += record.get("truncated") is True
        yield record
    if truncated:
        notify(
            f"{counted(truncated, 'sample')} met the limit of length, or had a text cut to fit; "
            "see 'truncated' with --format jsonl"
        )


@contextmanager
def _exact_by_default() -> Iterator[None]:
    """In bf16, rounding varies enough with the batch to change what a seed draws."""
    asked = chosen.precision
    chosen.precision = "fp32" if asked == "auto" else asked
    try:
        yield
    finally:
        chosen.precision = asked
