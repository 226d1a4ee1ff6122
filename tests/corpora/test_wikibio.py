import pytest

from gentool.commands.preprocess import preprocess
from gentool.records import GentoolError, parse_table

BOXES = (
    "name_1:ann\tname_2:-lrb-\tname_3:jo\tname_4:-rrb-\timage:<none>\tbest_1:2:05\n"
    "club_2_1:ely\tclub_2_2:town\tbirth_date_1:1950\tbirthdate_1:1951\n"
)
FIRST = "ann -lrb- born 1949 -rrb- runs .\n"
RECORDS = [
    {
        "id": "dev/1",
        "table": {"name": "ann ( jo )", "best": "2:05"},
        "target": "ann ( born 1949 ) runs .",
    },
    {
        "id": "dev/2",
        "table": {"club_2": "ely town", "birth_date": ["1950", "1951"]},
        "target": "bo plays .",
    },
]


@pytest.fixture
def split(tmp_path):
    def write(**files):
        folder = tmp_path / "dev"
        folder.mkdir()
        for suffix, content in ({"box": BOXES} | files).items():
            (folder / f"dev.{suffix}").write_text(content)
        return folder

    return write


def test_a_box_file_and_its_summaries_are_one_split(split):
    folder = split(summary=FIRST + "bo plays .\n")
    assert list(preprocess("wikibio", [folder / "dev.box"])) == RECORDS
    assert list(preprocess("wikibio", sorted(folder.iterdir()))) == RECORDS


def test_the_authors_layout_gives_each_articles_first_sentence(split):
    folder = split(sent=FIRST + "she won .\nbo plays .\n", nb="2\n1\n")
    assert list(preprocess("wikibio", [folder])) == RECORDS


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"summary": FIRST}, "fewer texts than infoboxes"),
        ({"summary": FIRST * 3}, "more texts than infoboxes"),
        ({"sent": FIRST}, "go together"),
        ({"sent": FIRST * 2, "nb": "1\n2\n"}, "fewer sentences"),
        ({"sent": FIRST * 3, "nb": "1\n1\n"}, "more sentences"),
        ({"box": "plain words\n"}, "dev.box:1: .* is malformed"),
    ],
)
def test_files_that_disagree_are_refused(split, files, message):
    with pytest.raises(GentoolError, match=message):
        list(preprocess("wikibio", [split(**files)]))


def test_every_real_infobox_is_a_table(data):
    records = list(preprocess("wikibio", [data / "wikibio/train.box.gz"]))
    assert len(records) == 582
    assert all(parse_table(record["table"]) and record["target"] for record in records)
