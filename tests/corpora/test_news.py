"""CNN/Daily Mail and Reuters."""

import hashlib
import json
import shutil

import pytest

from gentool.commands.preprocess import preprocess
from gentool.records import GentoolError

STORY = "Rain fell\n\nIt was wet.\n\n@highlight\n\nRain falls\n\n@highlight\n\nAll wet!\n"
RECORD = {"text": "Rain fell . It was wet.", "target": "Rain falls .\nAll wet!"}
URLS = ["http://example.com/b", "http://example.com/a", "http://example.com/c"]
IDS = [hashlib.sha1(url.encode()).hexdigest() for url in URLS]


@pytest.fixture
def stories(tmp_path):
    (tmp_path / "cnn/stories").mkdir(parents=True)
    for id in IDS:
        (tmp_path / f"cnn/stories/{id}.story").write_text(STORY)
    return tmp_path / "cnn"


def test_every_form_of_cnndm_gives_the_same_record(stories, tmp_path):
    row = {"id": IDS[0], "article": RECORD["text"], "highlights": RECORD["target"]}
    (tmp_path / "a.jsonl").write_text(json.dumps(row))
    (tmp_path / "b.jsonl").write_text(
        json.dumps(row | {"highlights": ["Rain falls .", "All wet!"]})
    )
    (tmp_path / "c.csv").write_text('id,article,highlights\n{},{},"{}"\n'.format(*row.values()))
    files = [*tmp_path.glob("?.*"), stories / f"stories/{IDS[0]}.story"]
    assert list(preprocess("cnndm", files)) == [{"id": IDS[0], **RECORD}] * 4


def test_a_list_of_urls_picks_and_orders_stories(stories, tmp_path):
    archive = shutil.make_archive(tmp_path / "cnn_stories", "gztar", stories)
    urls = tmp_path / "urls.txt"
    for order in ([0, 1], [1, 0]):
        urls.write_text("".join(f"{URLS[n]}\n" for n in order))
        for source in (stories, archive):
            ids = [record["id"] for record in preprocess("cnndm", [source], urls=urls)]
            assert ids == [IDS[n] for n in order]
    urls.write_text(f"{URLS[0]}\nhttp://example.com/absent\n")
    with pytest.raises(GentoolError, match="no story for 1 of its 2 URLs"):
        next(preprocess("cnndm", [archive], urls=urls))


def test_a_story_without_highlights_is_named(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"article": "Rain."}\n')
    with pytest.raises(GentoolError, match=r"a\.jsonl:1: the story lacks"):
        list(preprocess("cnndm", [tmp_path / "a.jsonl"]))


def wire(tmp_path, *stories):
    sgml = "".join(
        f'<REUTERS TOPICS="NO" NEWID="{id}">\n<TEXT>&#2;<TITLE>{title}</TITLE>\n'
        f"<BODY>{body}\n Reuter\n&#3;</BODY></TEXT></REUTERS>\n"
        for id, title, body in stories
    )
    (tmp_path / "reut2-000.sgm").write_bytes(sgml.encode("latin-1"))
    return [tmp_path]


def test_a_headline_is_spelled_as_its_story(tmp_path):
    body = "Müller Inc &lt;MUL> said the U.S. Navy\nbought &lt;Zed SpA>.\n    It paid in cash."
    source = wire(tmp_path, (2, "THE U.S. NAVY BUYS MÜLLER'S &lt;MUL> ZED UNIT", body))
    assert list(preprocess("reuters", source)) == [
        {
            "id": 2,
            "text": "Müller Inc said the U.S. Navy bought Zed SpA.",
            "target": "The U.S. Navy buys Müller's Zed unit",
        }
    ]


def test_repeats_and_tables_are_in_no_split_and_are_counted(tmp_path, caplog):
    source = wire(
        tmp_path,
        (2, "FED ADDS RESERVES", "The Fed added 2 billion dlrs."),
        (16, "FED ACTS", "The Fed added 3 billion dlrs."),
        (17, "Fed adds reserves", "Reserves were added."),
        (32, "GOLD FALLS", "Gold fell."),
        (33, "TIN RISES", "Tin rose."),
        (48, "ACME NET", "Shr 12 cts vs 19 cts\n    Net 369,000 vs 358,000"),
    )
    for split, id in {"train": 2, "test": 32, "valid": 33, "dev": 33}.items():
        assert [record["id"] for record in preprocess("reuters", source, split=split)] == [id]
    assert "1 repeating an earlier headline or sentence, 1 with no headline" in caplog.text


def test_the_real_stories_repeat_no_text(data):
    records = list(preprocess("reuters", [data / "reuters/sgm.tar.bz2"]))
    assert len(records) > 14_000
    for key in ("text", "target"):
        assert len({record[key].lower() for record in records}) == len(records)
