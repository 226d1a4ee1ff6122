"""`generate`: a true sentence or two for each table."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Literal

from gentool.records import STOP, GentoolError, OnError, Record, counted, map_batches, notify
from gentool.storage import open_model
from gentool.templates.generation import Generator
from gentool.templates.steering import Style

BATCH = 1024


def generate(
    records: Iterable[Record],
    *,
    model: Path | str | None = None,
    template: int | None = None,
    templates: Iterable[Record] | None = None,
    like: str | None = None,
    follow: Literal["wording", "states"] = "wording",
    complete: bool = False,
    n_best: int = 1,
    vary: bool = False,
    seed: int = 0,
    segments: bool = True,
    on_error: OnError = STOP,
) -> Iterator[Record]:
    """Each record with `output`, `template`, `omitted` and, unless turned off, `segments`.

    `templates` replaces the model's own set. With no `template`, `like` or `vary`, each table gets
    the best of `templates` or, with none, the model's own choice of words.
    """
    if (template is not None) + (like is not None) + vary > 1:
        raise GentoolError("give only one of --template, --like and --vary")
    # The stage that writes the templates may be writing the model too, so they come first.
    given = None if templates is None else list(templates)
    style = Style(template, like, follow == "states", complete, n_best, vary, seed)
    generator = cache(lambda: Generator(open_model(model, "hsmm"), style, given, segments))

    counts: Counter[str] = Counter()
    for record in map_batches(
        records, lambda batch: generator()(batch), size=BATCH, on_error=on_error
    ):
        counts["omitted"] += bool(record.get("omitted"))
        counts["bent"] += follow == "states" and record.get("bent") is True
        yield record
    if counts["omitted"]:
        advice = "" if complete else ", and --complete says those that the model knows"
        notify(
            f"{counted(counts['omitted'], 'text')} left fields unsaid; "
            f"--format jsonl lists them under 'omitted'{advice}"
        )
    if not generator.cache_info().currsize:
        return
    if fields := generator().unknown_fields:
        notify(f"the model never learned {generator().model.vocabulary.unknown(fields)}")
    if words := sorted(generator().unused_words):
        notify(
            f"the model may not say some words of the templates ({' '.join(words[:12])}), "
            "so it left them out; put [brackets] around a phrase to keep it"
        )
    if counts["bent"]:
        notify(
            f"{counted(counts['bent'], 'text')} followed a template's wording, since its exact "
            "states did not fit the table; --format jsonl marks them 'bent'"
        )
