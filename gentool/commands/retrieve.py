"""`retrieve`: the passages of a collection that are likeliest to answer each question."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from pathlib import Path

from gentool.commands.collection import Documents, Indexing, index_of, saved_index
from gentool.records import (
    STOP,
    GentoolError,
    OnError,
    Record,
    RecordError,
    attempt,
    counted,
    map_batches,
    notify,
)
from gentool.records.keys import question_of
from gentool.retrieval.ranking import Ranker
from gentool.retrieval.weights import Method

BATCH = 512


def retrieve(
    records: Iterable[Record],
    documents: Documents | None = None,
    *,
    index: Path | str | None = None,
    method: Method | None = None,
    top: int = 5,
    rerank: bool = True,
    passage_size: int = 2000,
    document_fields: Mapping[str, str] | None = None,
    encoding: str = "utf-8",
    on_error: OnError = STOP,
) -> Iterator[Record]:
    """Each record with its `passages`, best first. The documents are indexed in the call.

    `documents` is a path, a list of paths, or records with `text`. `method` is by default "bm25",
    or that of an `index` that is given alone.
    """
    folder = None if index is None else Path(index)
    if documents is not None:
        # Less the journal of an --output, which counts questions only.
        policy = OnError(on_error.keep, on_error.max_errors)
        settings = Indexing(method or "bm25", passage_size, document_fields or {}, encoding, policy)
        collection = index_of(documents, folder, settings)
    elif folder:
        collection = saved_index(folder, method)
    else:
        raise GentoolError("there is nothing to search; give --documents, or a saved --index")
    return _search(records, Ranker(collection, top, rerank), on_error)


def _search(records: Iterable[Record], ranker: Ranker, on_error: OnError) -> Iterator[Record]:
    passage = lru_cache(maxsize=2**14)(lambda place: ranker.index.passage(place)._asdict())

    def search(batch: list[Record]) -> list[Record | RecordError]:
        questions = [attempt(question_of, record) for record in batch]
        ranked = iter(ranker([each for each in questions if isinstance(each, str)]))
        return [
            question
            if isinstance(question, RecordError)
            else record | {"passages": [found(*hit) for hit in next(ranked)]}
            for record, question in zip(batch, questions, strict=True)
        ]

    def found(place: int, score: float) -> Record:
        return passage(place) | {"score": round(score, 4)}

    unmatched = 0
    for record in map_batches(records, search, size=BATCH, on_error=on_error):
        unmatched += record.get("passages") == []
        yield record
    if unmatched:
        notify(f"{counted(unmatched, 'question')} shared no keyword with any passage")
