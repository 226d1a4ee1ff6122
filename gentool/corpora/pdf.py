"""The text of a PDF file, through PDFium."""

import re

import pypdfium2

from gentool.records import GentoolError, counted, notify

# PDFium joins a word that was hyphenated at the end of a line, and leaves this mark in it.
_HYPHEN_MARK = re.compile("[\x02\ufffe]")
_SHORT_LINE = 0.7


def pdf_text(content: bytes, name: str) -> str:
    try:
        with pypdfium2.PdfDocument(content) as document:
            pages = [_page_text(page) for page in document]
    except pypdfium2.PdfiumError as error:
        raise GentoolError(
            f"{name}: {str(error).rstrip('.')}; give a whole PDF file with no password"
        ) from None
    if not any(pages):
        raise GentoolError(f"{name}: the PDF holds no text; if it is a scan, run OCR on it first")
    if blank := pages.count(""):
        notify(f"{name}: no text on {blank:,} of {counted(len(pages), 'page')}")
    return _in_paragraphs([line.strip() for page in pages for line in page.splitlines()])


def _page_text(page: pypdfium2.PdfPage) -> str:
    text = page.get_textpage().get_text_range()
    page.close()
    return _HYPHEN_MARK.sub("", text).strip()


def _in_paragraphs(lines: list[str]) -> str:
    """A PDF has only lines. A short one ends a paragraph, unless its sentence goes on."""
    lines = [line for line in lines if line]
    full = sorted(map(len, lines))[len(lines) * 3 // 4]
    pieces = []
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        ends = len(line) < _SHORT_LINE * full and not following[:1].islower()
        pieces += [line, "\n\n" if ends else " "]
    return "".join(pieces[:-1])
