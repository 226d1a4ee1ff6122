"""WikiBio: Wikipedia infoboxes, a line each in NAME.box, with their articles' first sentences."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest
from pathlib import Path

from gentool.corpora.lines import read_lines
from gentool.records import GentoolError, Record, RecordError, field_key
from gentool.records.files import DECOMPRESSORS, STDIN, Source
from gentool.records.record import located, unreadable

_BRACKETS = {"-lrb-": "(", "-rrb-": ")", "-lsb-": "[", "-rsb-": "]", "-lcb-": "{", "-rcb-": "}"}
_BRACKET = re.compile("|".join(_BRACKETS), re.IGNORECASE)
_TOKEN = re.compile(r"([^:]+?)(?:_(\d+))?:(.*)")
_ABSENT = ("<none>", "")


def read_wikibio(sources: Sequence[Source], *, encoding: str) -> Iterator[Record]:
    """Any file of a split stands for all its files, and so does the authors' folder for it."""
    if STDIN in map(str, sources):
        raise GentoolError("WikiBio's files cannot come from stdin; name the .box file")
    for stem in dict.fromkeys(_stem(Path(source)) for source in sources):
        boxes = _sibling(stem, ".box")
        if boxes is None:
            raise GentoolError(f"{stem}.box: no such file; name a split's .box file or its folder")
        lines = read_lines(boxes, encoding)
        targets = _targets(stem, encoding)
        pairs = zip_longest(lines, targets) if targets else ((line, "") for line in lines)
        for number, (box, target) in enumerate(pairs, 1):
            location = f"{boxes}:{number}"
            if box is None or target is None:
                raise GentoolError(
                    f"{location}: there are {'more' if box is None else 'fewer'} texts than "
                    "infoboxes; give the files of one split, whole"
                )
            try:
                record: Record = {"id": f"{stem.name}/{number}", "table": _table(box)}
            except RecordError as error:
                yield unreadable(box.strip(), location, error)
                continue
            if target.strip():
                record["target"] = _restore_brackets(target.strip())
            yield located(record, location)


def _stem(path: Path) -> Path:
    if path.is_dir():
        return path / path.resolve().name
    return path.with_name((Path(path.stem) if path.suffix in DECOMPRESSORS else path).stem)


def _sibling(stem: Path, suffix: str) -> Path | None:
    candidates = (Path(f"{stem}{suffix}{packing}") for packing in ("", *DECOMPRESSORS))
    return next((path for path in candidates if path.exists()), None)


def _targets(stem: Path, encoding: str) -> Iterator[str] | None:
    if summaries := _sibling(stem, ".summary"):
        return read_lines(summaries, encoding)
    sentences, counts = _sibling(stem, ".sent"), _sibling(stem, ".nb")
    if sentences and counts:
        return _first_sentences(sentences, counts, encoding)
    if sentences or counts:
        raise GentoolError(f"{sentences or counts}: .sent and .nb go together; add the other")
    return None


def _first_sentences(sentences: Path, counts: Path, encoding: str) -> Iterator[str]:
    lines = read_lines(sentences, encoding)
    for number, count in enumerate(read_lines(counts, encoding), 1):
        if not count.strip().isdecimal():
            raise GentoolError(f"{counts}:{number}: not a count of sentences; copy it again")
        article = list(islice(lines, int(count)))
        if len(article) < int(count):
            raise GentoolError(f"{sentences}: fewer sentences than {counts} counts; copy it again")
        yield article[0] if article else ""
    if next(lines, "").strip():
        raise GentoolError(f"{sentences}: more sentences than {counts} counts; copy both again")


def _table(box: str) -> dict[str, str | list[str]]:
    """`name_1:lenny  name_2:randle` as "lenny randle". A field that starts again holds a list."""
    fields: dict[str, tuple[str, list[list[str]]]] = {}
    for item in filter(None, _restore_brackets(box).strip().split("\t")):
        token = _TOKEN.fullmatch(item)
        if token is None:
            raise RecordError(f"{item!r:.40} is malformed; write each token as field_1:word")
        field, position, word = token.groups()
        if word not in _ABSENT:
            _, values = fields.setdefault(field_key(field), (field, []))
            if position in (None, "1") or not values:
                values.append([])
            values[-1].append(word)

    table: dict[str, str | list[str]] = {}
    for field, values in fields.values():
        texts = list(dict.fromkeys(map(" ".join, values)))
        table[field] = texts[0] if len(texts) == 1 else texts
    return table


def _restore_brackets(text: str) -> str:
    return _BRACKET.sub(lambda match: _BRACKETS[match[0].lower()], text)
