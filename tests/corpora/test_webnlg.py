import shutil

import pytest

from gentool.commands.preprocess import preprocess
from gentool.records import GentoolError

XML = """<benchmark><entries><entry category="{category}" eid="Id1">
  <originaltripleset><otriple>Not | this | one</otriple></originaltripleset>
  <modifiedtripleset><mtriple>Ann_Lee | knownFor | {term}</mtriple></modifiedtripleset>
  <lex>One.</lex><lex><text>Two.</text></lex><lex/>
</entry></entries></benchmark>"""


@pytest.fixture
def release(tmp_path):
    for name in ("train/2/B", "train/1/A", "dev/C", "test/D-with-refs", "test/E-without-refs"):
        path = tmp_path / f"en/{name}.xml"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(XML.format(category=path.name[0], term="x"))
    return tmp_path / "en"


@pytest.mark.parametrize(
    ("term", "value"),
    [
        ("St._Louis,_Missouri", "St. Louis, Missouri"),
        ('"solo_singer"', "solo singer"),
        ('"Paris"@en', "Paris"),
        ('"1932-03-15"^^xsd:date', "1932-03-15"),
        ('"52.0"(minutes)', "52.0 minutes"),
        ("\"''Giant\"", "Giant"),
        ('"Hot" or "cold"', '"Hot" or "cold"'),
        ("&lt;http://example.org/a_b&gt;", "http://example.org/a_b"),
    ],
)
def test_terms_are_as_people_write_them(tmp_path, term, value):
    (tmp_path / "a.xml").write_text(XML.format(category="Artist", term=term))
    assert list(preprocess("webnlg", [tmp_path / "a.xml"])) == [
        {
            "id": "Artist/1/Id1",
            "category": "Artist",
            "table": [["Ann Lee", "knownFor", value]],
            "target": ["One.", "Two."],
        }
    ]


@pytest.mark.parametrize(("split", "expected"), [("train", "AB"), ("dev", "C"), ("test", "D")])
def test_a_split_is_the_same_from_a_release_its_archive_and_its_folder(release, split, expected):
    archive = shutil.make_archive(release, "gztar", release)
    for source, choice in ((release, split), (archive, split), (release / split, None)):
        records = preprocess("webnlg", [source], split=choice)
        assert "".join(record["category"] for record in records) == expected


def test_splits_are_never_mixed_unasked(release):
    with pytest.raises(GentoolError, match="train, dev, test; choose one with --split"):
        next(preprocess("webnlg", [release]))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xml", XML[:60], "broken XML"),
        ("a.xml", "<html/>", "no <entries>"),
        ("a.xml", XML.replace(" | knownFor | ", " "), "Id1: .* is not a triple"),
        ("a.tar", "text", "not a whole tar archive"),
    ],
)
def test_other_files_are_refused(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(GentoolError, match=message):
        list(preprocess("webnlg", [tmp_path / name]))


@pytest.mark.parametrize(("split", "count"), [("train", 13_211), ("dev", 1667), ("test", 1779)])
def test_the_release_has_its_published_sizes(data, split, count):
    records = preprocess("webnlg", [data / "webnlg/release-3.0-en.tar.gz"], split=split)
    assert len({record["id"] for record in records}) == count
