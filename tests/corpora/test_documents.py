import gzip

import pytest

from gentool.commands.preprocess import preprocess
from gentool.corpora.documents import document_files
from gentool.corpora.markdown import markdown_text
from gentool.records import GentoolError, OnError


def pdf(*pages):
    """A PDF file in which each page shows the given lines."""
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}/MediaBox[0 0 600 800]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for lines in pages:
        drawing = "BT /F 12 Tf 14 TL 50 750 Td " + "".join(f"({line})'" for line in lines) + " ET"
        objects += [
            f"<</Type/Page/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(drawing)}>>stream\n{drawing}\nendstream",
        ]
    body = "".join(f"{n} 0 obj {each} endobj\n" for n, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer <</Root 1 0 R>>\n%%EOF".encode()


def test_a_folder_is_read_in_order_and_other_files_are_named(tmp_path, caplog):
    (tmp_path / "a").mkdir()
    (tmp_path / "a/loop").symlink_to(tmp_path)
    (tmp_path / "a/notes.MD").write_text("# Title\nSome *text*.")
    (tmp_path / "b.txt.gz").write_bytes(gzip.compress("\ufeffOne\r\ntwo é".encode()))
    (tmp_path / "c.txt").touch()
    (tmp_path / ".hidden.txt").write_text("no")
    (tmp_path / "slides.pptx").write_bytes(b"PK\0")
    records = list(preprocess("documents", [tmp_path]))
    assert [record["text"] for record in records] == ["Title\n\nSome text.", "One\ntwo é", ""]
    assert [record["id"] for record in records] == [*map(str, document_files(tmp_path))]
    assert "slides.pptx: left out" in caplog.text


def test_a_pdf_has_paragraphs_and_whole_words(tmp_path, caplog):
    first = ["Annual Report", "The company sold a great many tables and chairs in all the coun-"]
    first += ["tries of Europe.", "Its profits went on rising during the whole of the year and"]
    (tmp_path / "a.pdf").write_bytes(pdf(first, [], ["paid for a new factory on the river bank."]))
    (record,) = preprocess("documents", [tmp_path / "a.pdf"])
    assert record["text"].startswith("Annual Report\n\nThe company sold")
    assert "all the countries of Europe." in record["text"]
    assert "the year and paid for" in record["text"]
    assert "a.pdf: no text on 1 of 3 pages" in caplog.text


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("scan.pdf", pdf([]), "scan.pdf: the PDF holds no text"),
        ("cut.pdf", b"%PDF-1.4", "cut.pdf: Failed to load"),
        ("old.txt", b"ok\ncaf\xe9", "old.txt:2: not utf-8 text"),
        ("cut.txt.gz", b"\x1f\x8b", "cut.txt.gz: damaged"),
    ],
)
def test_a_file_that_cannot_be_read_is_a_bad_record(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    (tmp_path / "z.txt").write_text("Fine.")
    with pytest.raises(GentoolError, match=message):
        list(preprocess("documents", [tmp_path]))
    bad, good = preprocess("documents", [tmp_path], on_error=OnError(keep=True))
    assert (bad["id"], good["text"]) == (str(tmp_path / name), "Fine.")
    assert message in bad["error"]


def test_a_folder_without_documents_is_an_error(tmp_path):
    with pytest.raises(GentoolError, match="no documents"):
        list(preprocess("documents", [tmp_path]))


def test_markdown_loses_its_markup_and_keeps_its_words():
    markdown = (
        "## A [link](http://example.com)\n\nHard\nwrapped `2*3` &amp; <b>bold</b>.\n\n"
        "- one\n- ![two](2.png)\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n```sh\nls *\n```\n"
        "<p>Raw</p><!-- hidden -->\n"
    )
    assert markdown_text(markdown).split("\n\n") == [
        *("A link", "Hard wrapped 2*3 & bold.", "one", "two", "a | b", "1 | 2", "ls *", "Raw")
    ]
