import pytest

from gentool.records import RecordError, field_key, parse_table
from gentool.records.codec import parse_record
from gentool.records.limits import MAX_CELLS


def test_values_are_spelled_as_a_text_would_say_them():
    table = parse_record(
        '{"price": 12.50, "code": "007", "open": true, "wifi": false, "seats": 0,'
        ' "colours": ["red", null, "green", "blue"], "name": " The\\n Mill"}'
    )
    assert [cell.value for cell in parse_table(table)] == [
        *("12.50", "007", "yes", "no", "0", "red, green and blue", "The Mill")
    ]


def test_null_and_empty_mean_absent():
    assert parse_table({"a": None, "b": " ", "c": [], "d": float("nan")}) == ()


def test_cells_have_entities_and_may_repeat_a_field():
    cells = parse_table([["Bean", "job", "pilot"], ["Bean", "job", "painter"], ["Bean", "x", ""]])
    assert cells == (("Bean", "job", ("pilot",)), ("Bean", "job", ("painter",)))


def test_field_names_match_whatever_their_case_and_joints():
    assert len({field_key(name) for name in ("eatType", "eat type", "EAT_TYPE", "eat-type")}) == 1


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("name[Aromi]", "not a table"),
        ({"a": {"b": 1}}, "nested"),
        ([["Bean", "job"]], "malformed"),
        ({"eatType": "pub", "eat type": "bar"}, "the same field"),
        (dict.fromkeys(map(str, range(MAX_CELLS + 1))), "split it"),
    ],
)
def test_bad_tables_are_refused(table, message):
    with pytest.raises(RecordError, match=message):
        parse_table(table)
