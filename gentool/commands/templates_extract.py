"""`templates-extract`: a set of templates from segmented texts."""

from collections.abc import Iterable, Iterator

from gentool.records import STOP, GentoolError, OnError, Record, RecordError, map_records
from gentool.templates.extraction import (
    Segmented,
    choose_templates,
    read_segmented,
    template_records,
)


def templates_extract(
    records: Iterable[Record], *, top: int = 100, on_error: OnError = STOP
) -> Iterator[Record]:
    """At most `top` templates, commonest first, with ids from 1."""
    fingerprints: list[str | None] = []

    def read(record: Record) -> Segmented:
        text = read_segmented(record)
        if not fingerprints:
            fingerprints.append(text.fingerprint)
        if text.fingerprint != fingerprints[0]:
            raise RecordError(
                "these segments come from another model than the first record's; "
                "segment every text with one model"
            )
        return text

    chosen = choose_templates(map_records(records, read, on_error=on_error), top)
    if not chosen:
        raise GentoolError("no text states a field, so there are no templates; check the input")
    return template_records(chosen)
