"""WebNLG: XML entries, each a set of DBpedia triples with the texts that people wrote for it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path, PurePath
from xml.etree import ElementTree

from gentool.corpora.archives import is_archive, read_members
from gentool.corpora.options import Split
from gentool.records import GentoolError, Record, RecordError
from gentool.records.files import Source, name_of
from gentool.records.record import located, unreadable

_SPLITS = ("train", "dev", "test")
# Beside the test set, the release has a copy with no references and another task's test set.
_OTHER_FILES = re.compile(r"without-refs|semantic-parsing")
_LITERAL = re.compile(r'"([^"]*)"(?:@[\w-]+|\^\^\S+|\s*\((\w+)\))?')
_URL = re.compile(r"<?(https?://[^\s>]+)>?")


def read_webnlg(sources: Sequence[Source], *, split: Split | None = None) -> Iterator[Record]:
    """The entries of an XML file, or of the files in a folder or tar archive, sorted by name."""
    split = "dev" if split == "valid" else split
    for name, content in chain.from_iterable(_documents(source, split) for source in sources):
        try:
            root = ElementTree.fromstring(content)
        except (ElementTree.ParseError, LookupError, ValueError) as error:
            line, _ = getattr(error, "position", (1, 0))  # an encoding is declared on the first
            raise GentoolError(
                f"{name}:{line}: broken XML ({error}); "
                "give WebNLG's XML files, their folder or a .tar.gz of them"
            ) from None
        if root.find("entries") is None:
            raise GentoolError(f"{name}: no <entries>; give one of WebNLG's XML files")
        for entry in root.iter("entry"):
            location = f"{name}:{entry.get('eid')}"
            try:
                yield located(_record(entry), location)
            except RecordError as error:
                yield unreadable(ElementTree.tostring(entry, "unicode"), location, error)


def _documents(source: Source, split: Split | None) -> Iterator[tuple[str, bytes]]:
    path = Path(source)
    if path.is_dir() or is_archive(path):
        members = read_members(path, (".xml",))
        contents = {PurePath(name).relative_to(path): content for name, content in members}
        for name in _choose(path, contents, split):
            yield str(path / name), contents[name]
    elif split:
        raise GentoolError(f"{name_of(source)}: a single file has no splits; leave out --split")
    else:
        yield from read_members(source, (".xml",))


def _choose(root: Path, names: Iterable[PurePath], split: Split | None) -> list[PurePath]:
    names = sorted(name for name in names if not _OTHER_FILES.search(name.name))
    splits = [part for part in _SPLITS if any(part in name.parts for name in names)]
    if split is None and len(splits) > 1:
        raise GentoolError(f"{root}: it holds {', '.join(splits)}; choose one with --split")
    chosen = [name for name in names if split is None or split in (root.name, *name.parts)]
    if not chosen:
        which = f" in a folder called {split}" if split else ""
        raise GentoolError(f"{root}: no XML files{which}; give the folder of a WebNLG release")
    return chosen


def _record(entry: ElementTree.Element) -> Record:
    cells = [_cell(triple.text or "") for triple in entry.iterfind("modifiedtripleset/mtriple")]
    if not cells:
        raise RecordError("the entry has no <mtriple>; give it triples or delete it")
    record: Record = {
        "id": f"{entry.get('category')}/{len(cells)}/{entry.get('eid')}",
        "category": entry.get("category"),
        "table": cells,
    }
    texts = (" ".join(lex.findtext("text", lex.text or "").split()) for lex in entry.iter("lex"))
    if targets := [text for text in texts if text]:
        record["target"] = targets
    return record


def _cell(triple: str) -> list[str]:
    match triple.split(" | ", 2):
        case [entity, field, value]:
            return [_as_written(entity), field.strip(), _as_written(value)]
    raise RecordError(f"{triple!r:.80} is not a triple; write it as subject | property | object")


def _as_written(term: str) -> str:
    """`Alan_Bean` as Alan Bean, `"1932"^^xsd:gYear` as 1932, `"52.0"(minutes)` as 52.0 minutes."""
    term = term.strip()
    if literal := _LITERAL.fullmatch(term):
        term = " ".join(literal.groups("")).replace("''", "").strip()  # '' is wiki italics
    if url := _URL.fullmatch(term):
        return url[1]
    return " ".join(term.replace("_", " ").split())
