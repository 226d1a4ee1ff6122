"""A user's own documents: files and folders of text, Markdown and PDF."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from gentool.corpora.archives import suffix_of
from gentool.corpora.lines import read_text
from gentool.records import GentoolError, Record, notify
from gentool.records.files import Source, is_regular_file, name_of, read_bytes
from gentool.records.record import located, unreadable_file

_MARKDOWN = (".md", ".markdown")
_SUFFIXES = (".txt", ".text", ".rst", *_MARKDOWN, ".pdf")


def read_documents(sources: Sequence[Source], encoding: str = "utf-8") -> Iterator[Record]:
    """An `{id, text}` for each file. A folder's files of other kinds are named on stderr."""
    for source in sources:
        if not Path(source).is_dir():
            is_regular_file(source)  # a missing file stops the run, as in every command
            yield _document(source, encoding)
            continue
        files = _visible_files(Path(source))
        if not any(map(_is_document, files)):
            raise GentoolError(
                f"{source}: no documents; give a folder of {', '.join(_SUFFIXES)} files, "
                "or name other files of plain text one by one"
            )
        for file in files:
            if _is_document(file):
                yield _document(file, encoding)
            else:
                notify(f"{file}: left out, since it is not named as text, Markdown or PDF")


def document_files(folder: Source) -> list[Path]:
    """The files that `read_documents` reads in a folder, in its order."""
    return list(filter(_is_document, _visible_files(Path(folder))))


def _visible_files(folder: Path, within: tuple[Path, ...] = ()) -> list[Path]:
    """Links are followed, except back into a folder that is being listed."""
    if folder.resolve() in within:
        return []
    within = (*within, folder.resolve())
    return [
        file
        for path in sorted(folder.iterdir())
        if not path.name.startswith(".")
        for file in (_visible_files(path, within) if path.is_dir() else [path])
    ]


def _is_document(file: Path) -> bool:
    return suffix_of(file) in _SUFFIXES


def _document(source: Source, encoding: str) -> Record:
    name = name_of(source)
    try:
        return located({"id": name, "text": _text(source, encoding)}, name)
    except GentoolError as error:
        record = unreadable_file(name, error)
        record["id"] = record.pop("input")
        return record


def _text(source: Source, encoding: str) -> str:
    if suffix_of(source) == ".pdf":
        from gentool.corpora.pdf import pdf_text

        return pdf_text(read_bytes(source), name_of(source))
    text = read_text(source, encoding)
    if suffix_of(source) in _MARKDOWN:
        from gentool.corpora.markdown import markdown_text

        return markdown_text(text)
    return text
