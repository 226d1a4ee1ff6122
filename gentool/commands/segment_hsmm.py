"""`segment-hsmm`: each reference cut into phrases, with their states and fields."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from gentool.commands.pairs import Pair, pairs_of
from gentool.records import STOP, OnError, Record, RecordError, attempt, map_batches, with_table
from gentool.storage import open_model
from gentool.templates.model import TemplateModel
from gentool.templates.segmenting import segment_pairs
from gentool.templates.training import refuse_long

BATCH = 256


def segment_hsmm(
    records: Iterable[Record], *, model: Path | str | None = None, on_error: OnError = STOP
) -> Iterator[Record]:
    """A record for each reference, with that `target` alone and its `segments`."""

    @cache
    def load() -> tuple[TemplateModel, str]:
        folder = open_model(model, "hsmm")
        return TemplateModel.load(folder), folder.fingerprint

    def read(record: Record) -> list[Pair]:
        pairs = refuse_long(pairs_of(record))
        load()[0].vocabulary.refuse_foreign(pairs[0][0])
        return pairs

    def process(batch: list[Record]) -> list[list[Record] | RecordError]:
        loaded, fingerprint = load()
        found = [attempt(read, record) for record in batch]
        sound = [pair for pairs in found if isinstance(pairs, list) for pair in pairs]
        segmented = (segments for _, segments in segment_pairs(loaded, sound))
        return [
            pairs
            if isinstance(pairs, RecordError)
            else [
                with_table(record)
                | {"target": text, "segments": next(segmented), "fingerprint": fingerprint}
                for _, text in pairs
            ]
            for record, pairs in zip(batch, found, strict=True)
        ]

    return map_batches(records, process, size=BATCH, on_error=on_error)
