"""CNN/Daily Mail: news stories with their highlights, as .story files, JSON Lines or CSV."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path, PurePath
from typing import Any

from gentool.corpora.archives import is_archive, read_members, suffix_of
from gentool.corpora.delimited import open_sheet
from gentool.corpora.lines import decode_text, read_lines
from gentool.records import (
    GentoolError,
    Record,
    RecordError,
    counted,
    field_key,
    has_failed,
    read_records,
)
from gentool.records.files import Source, name_of
from gentool.records.record import located, unreadable, unreadable_file

_HIGHLIGHT = "@highlight"
_SENTENCE_ENDS = tuple(".!?'`\"’”)")


def read_cnndm(
    sources: Sequence[Source], *, encoding: str, urls: Source | None = None
) -> Iterator[Record]:
    """`urls` lists the stories of one split, which then come in its order."""
    records = chain.from_iterable(_read(source, encoding) for source in sources)
    return records if urls is None else _listed(records, urls, encoding)


def _read(source: Source, encoding: str) -> Iterator[Record]:
    if Path(source).is_dir() or is_archive(source) or suffix_of(source) == ".story":
        return _read_stories(source, encoding)
    if suffix_of(source) == ".csv":
        return _read_sheet(source, encoding)
    return _read_json_lines(source, encoding)


def _read_stories(source: Source, encoding: str) -> Iterator[Record]:
    name = None
    for name, content in read_members(source, (".story",)):
        try:
            article, *highlights = decode_text(content, encoding, name).split(_HIGHLIGHT)
        except GentoolError as error:
            yield unreadable_file(name, error)
            continue
        id = PurePath(name).name.partition(".")[0]
        yield located(_record(id, _as_prose(article), [*map(_as_prose, highlights)]), name)
    if name is None:
        raise GentoolError(f"{source}: no .story files; give cnn_stories.tgz or its folder")


def _as_prose(text: str) -> str:
    """Lines joined as See, Liu and Manning join them: one with no end gains a full stop."""
    lines = filter(None, map(str.strip, text.split("\n")))
    return " ".join(line if line.endswith(_SENTENCE_ENDS) else f"{line} ." for line in lines)


def _read_sheet(source: Source, encoding: str) -> Iterator[Record]:
    sheet = open_sheet(source, encoding, expected=["article", "highlights"])
    id, article, highlights = sheet.find("id"), sheet.column("article"), sheet.column("highlights")
    return sheet.records(
        lambda row: _record(None if id is None else row[id], row[article], row[highlights])
    )


def _read_json_lines(source: Source, encoding: str) -> Iterator[Record]:
    for story in read_records([source], encoding=encoding):
        location = getattr(story, "location", name_of(source))
        try:
            by_key = {field_key(key): value for key, value in story.items()}
            fields = map(by_key.get, ("id", "article", "highlights"))
            yield story if has_failed(story) else located(_record(*fields), location)
        except RecordError as error:
            yield unreadable(story, location, error)


def _record(id: Any, article: Any, highlights: Any) -> Record:
    lines = highlights.split("\n") if isinstance(highlights, str) else highlights
    if not isinstance(lines, list) or not all(isinstance(text, str) for text in (article, *lines)):
        raise RecordError("the story lacks a text for 'article' or 'highlights'; give it both")
    target = "\n".join(filter(None, map(str.strip, lines)))
    return ({} if id in (None, "") else {"id": id}) | {"text": article.strip(), "target": target}


def _listed(records: Iterable[Record], urls: Source, encoding: str) -> Iterator[Record]:
    """A story's id is the SHA-1 of its URL."""
    listed = filter(None, map(str.strip, read_lines(urls, encoding)))
    stories: dict[str, Record | None] = {hashlib.sha1(u.encode()).hexdigest(): None for u in listed}
    for record in records:
        if has_failed(record):
            yield record
        elif record.get("id") in stories:
            stories[record["id"]] = record
    if missing := sum(story is None for story in stories.values()):
        raise GentoolError(
            f"{name_of(urls)}: no story for {missing:,} of its {counted(len(stories), 'URL')}; "
            "name the stories of both CNN and the Daily Mail"
        )
    yield from filter(None, stories.values())
