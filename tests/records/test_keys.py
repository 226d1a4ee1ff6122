import pytest

from gentool.records import RecordError, targets_of, text_of, with_table


def test_a_record_without_a_table_is_the_table():
    record = {"name": "Aromi", "id": 7, "target": "Text.", "use_template": 3, "food": "Thai"}
    assert with_table(record) == {
        "id": 7,
        "table": {"name": "Aromi", "food": "Thai"},
        "target": "Text.",
        "use_template": 3,
    }


def test_keys_beside_a_table_are_not_fields():
    record = {"table": {"name": "Aromi"}, "source": "web"}
    assert with_table(record) == record


def test_a_record_with_no_fields_has_no_table():
    with pytest.raises(RecordError, match="no table"):
        with_table({"id": 1, "text": "Aromi"})


def test_a_target_is_one_reference_or_several():
    assert targets_of({"target": "a"}) == ["a"]
    assert targets_of({"target": ["a", " ", "b"]}) == ["a", "b"]


@pytest.mark.parametrize("target", [None, "", [], [""], 5, ["a", None], {"a": "b"}])
def test_a_target_that_is_no_text_is_refused(target):
    with pytest.raises(RecordError, match="'target'"):
        targets_of({"target": target})


def test_a_missing_key_suggests_field():
    assert text_of({"output": ""}, "output") == ""
    with pytest.raises(RecordError, match="--field output=KEY"):
        text_of({"prediction": "a"}, "output")
