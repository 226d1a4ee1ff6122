"""The documents that `retrieve` searches: reading them, and keeping their saved index current."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from gentool.corpora.archives import suffix_of
from gentool.corpora.documents import document_files, read_documents
from gentool.records import (
    GentoolError,
    OnError,
    Record,
    counted,
    map_records,
    notify,
    progress,
    read_records,
    verbatim,
)
from gentool.records.files import Source
from gentool.retrieval.index import Index, build_index
from gentool.retrieval.passages import Passage, split_document
from gentool.retrieval.store import open_index, save_index
from gentool.retrieval.weights import Method

Documents = Source | Sequence[Source] | Iterable[Record]

_RECORD_SUFFIXES = (".jsonl", ".json", ".ndjson", "")


@dataclass(frozen=True)
class Indexing:
    method: Method
    passage_size: int
    fields: Mapping[str, str]
    encoding: str
    on_error: OnError


def index_of(documents: Documents, folder: Path | None, settings: Indexing) -> Index:
    """The index that `folder` holds if it is current, or else a new one, saved there."""
    paths = _paths(documents)
    records: Any = _read(paths, settings) if paths else documents
    if folder is None:
        return _build(records, settings)[0]
    origin = {
        "paths": [str(path.absolute()) for path in paths],
        "stamp": _stamp(paths),  # before reading, so that an edit made meanwhile is seen next time
        "options": [
            list(map(str, paths)),
            settings.passage_size,
            dict(settings.fields),
            settings.encoding,
        ],
    }
    if saved := open_index(folder):
        index, old = saved
        if index.method != settings.method or old["options"] != origin["options"]:
            notify(f"{folder}: made from other documents or options; indexing again")
        elif origin["stamp"] is None:
            notify(f"{folder}: only files can be checked for changes; indexing again")
        elif old["stamp"] != origin["stamp"]:
            notify(f"{folder}: the documents have changed; indexing again")
        else:
            return _reused(folder, index, old)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise GentoolError(f"{folder}: {error.strerror}; give --index a folder") from error
    index, left_out = _build(records, settings)
    save_index(index, origin | {"left_out": left_out}, folder)
    notify(f"{folder}: indexed {counted(len(index), 'passage')}")
    return index


def saved_index(folder: Path, method: Method | None) -> Index:
    """An index on its own. It holds the passages' text, so their documents may be gone."""
    if (saved := open_index(folder)) is None:
        raise GentoolError(f"{folder}: no index there; give --documents to make one")
    index, origin = saved
    if method not in (None, index.method):
        raise GentoolError(f"{folder}: made for {index.method}; give --documents to index again")
    if _stamp(list(map(Path, origin["paths"]))) not in (None, origin["stamp"]):
        raise GentoolError(
            f"{folder}: {', '.join(origin['paths'])} changed since; give --documents to index again"
        )
    return _reused(folder, index, origin)


def _reused(folder: Path, index: Index, origin: Mapping[str, Any]) -> Index:
    if origin["left_out"]:
        notify(f"{folder}: lacks {counted(origin['left_out'], 'document')} that could not be read")
    return index


def _paths(documents: Documents) -> list[Path]:
    """None of them if the documents are records."""
    if isinstance(documents, str | os.PathLike):
        return [Path(documents)]
    if isinstance(documents, Sequence):
        return [Path(each) for each in documents if isinstance(each, str | os.PathLike)]
    return []


def _read(paths: list[Path], settings: Indexing) -> Iterator[Record]:
    for path in paths:
        if suffix_of(path) in _RECORD_SUFFIXES and not path.is_dir():
            yield from read_records([path], settings.fields, encoding=settings.encoding)
        else:
            yield from read_documents([path], settings.encoding)


def _build(records: Iterable[Record], settings: Indexing) -> tuple[Index, int]:
    """The index, and the number of documents that `--on-error keep` left out of it."""
    failed: list[Record] = []

    def passages(record: Record) -> list[Passage]:
        advance()
        source = record.get("id", getattr(record, "location", None))
        return split_document(verbatim(record, "text"), source, settings.passage_size)

    def leave_out(record: Record) -> list[Passage]:
        failed.append(record)
        return []

    with progress("Indexing documents") as advance:
        split = map_records(records, passages, on_error=settings.on_error, if_failed=leave_out)
        return build_index(chain.from_iterable(split), settings.method), len(failed)


def _stamp(paths: list[Path]) -> str | None:
    """Changes when a file is added, removed, renamed or written. None if one is not a file."""
    digest = hashlib.sha256()
    for path in paths:
        for file in document_files(path) if path.is_dir() else [path]:
            if not file.is_file():
                return None
            status = file.stat()
            marks = (status.st_size, status.st_mtime_ns, status.st_ctime_ns)
            digest.update(ascii((str(file.relative_to(path)), marks)).encode())
    return digest.hexdigest() if paths else None
