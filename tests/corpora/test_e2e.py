import pytest

from gentool.commands.preprocess import preprocess
from gentool.records import GentoolError

ROWS = """mr,ref
"name[Zed], customer rating[low]",Zed is poor.
"name[Bar, Grill], eatType[pub], eatType[restaurant]",A pub and restaurant.
"name[Zed], customer rating[low]",Avoid Zed.
"""
ZED = {"name": "Zed", "customer rating": "low"}
BAR = {"name": "Bar, Grill", "eatType": ["pub", "restaurant"]}
CHALLENGE_FILE = (
    "\ufeffMR\toutput\r\r\n"
    '"name[Zed], customer rating[low]"\t"One."\r\r\n\r\n'
    "name[Bar, Grill], eatType[pub], eatType[restaurant]\tTwo.\r\r\n"
)


@pytest.fixture
def read(tmp_path):
    def read(rows, outputs=None):
        (tmp_path / "data").write_bytes(rows.encode())
        (tmp_path / "system").write_bytes((outputs or "").encode())
        return preprocess("e2e", [tmp_path / "data"], outputs=outputs and tmp_path / "system")

    return read


def test_references_are_gathered_in_first_seen_order(read):
    assert list(read(ROWS)) == [
        {"table": ZED, "target": ["Zed is poor.", "Avoid Zed."]},
        {"table": BAR, "target": ["A pub and restaurant."]},
    ]


def test_without_references_each_row_is_a_record(read):
    assert list(read("MR\n" + '"name[Zed], customer rating[low]"\n' * 2)) == [{"table": ZED}] * 2


def test_columns_that_are_left_out_are_named(read, caplog):
    assert len(list(read("mr,ref,fixed,orig_mr\nname[Zed],Zed.,0,name[Zed]\n"))) == 1
    assert "left out: fixed, orig_mr" in caplog.text


@pytest.mark.parametrize("outputs", [None, "One.\nTwo.\n"])
@pytest.mark.parametrize("row", ["name[Zed,Text.", "name[Zed] pub,Text.", ",Text.", "name[Zed],"])
def test_a_bad_row_is_named(read, row, outputs):
    with pytest.raises(GentoolError, match="data:5: the"):
        list(read(ROWS + row, outputs))


@pytest.mark.parametrize(
    ("outputs", "expected"),
    [
        ("One.\r\nTwo.", ["One.", "Two."]),
        ('\n"Two\u2028."\n', ["", '"Two\u2028."']),
        (CHALLENGE_FILE, ["One.", "Two."]),
    ],
)
def test_outputs_join_by_position(read, outputs, expected):
    assert [record["output"] for record in read(ROWS, outputs)] == expected


@pytest.mark.parametrize(
    ("outputs", "message"),
    [
        ("One.\n", "1 output for 2 records"),
        ("One.\nTwo.\nThree.\n", "3 outputs for 2 records"),
        (CHALLENGE_FILE.replace("Grill", "Inn"), "system:4: the MR is not the table"),
    ],
)
def test_misaligned_outputs_are_refused_before_any_record(read, outputs, message):
    with pytest.raises(GentoolError, match=message):
        next(read(ROWS, outputs))


@pytest.mark.parametrize(
    ("name", "references"),
    [("trainset", 42_061), ("devset", 4672), ("testset_w_refs", 4693), ("cleaned/test", 4693)],
)
def test_no_published_reference_is_lost(data, name, references):
    records = preprocess("e2e", [data / f"e2e/{name}.csv.gz"])
    assert sum(len(record["target"]) for record in records) == references
