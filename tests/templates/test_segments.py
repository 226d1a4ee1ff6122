"""`segment-hsmm` with the bundled model, and `templates-extract` on segments made up here."""

import pytest

from gentool.commands.segment_hsmm import segment_hsmm
from gentool.commands.templates_extract import templates_extract
from gentool.records import GentoolError
from gentool.templates.template import Clause, Pin, Template

TABLE = {"name": "Aromi", "food": "Indian", "near": "Raja Indian Cuisine"}


def said(record):
    return [(s["field"], s["text"].strip()) for s in record["segments"] if s["field"]]


def segment(table, text):
    (record,) = segment_hsmm([{"table": table, "target": text}])
    assert "".join(s["text"] for s in record["segments"]) == text
    assert all(s["text"].strip() for s in record["segments"])
    return record


@pytest.mark.parametrize(
    "text",
    [
        "Aromi rocks",
        "Aromi",
        ".",
        "  AROMI\tis\n\nnear… 東京 😀!!  ",
        "Zzz. Aromi... " + "so on " * 150,
    ],
)
def test_segments_rejoin_to_the_exact_text(text):
    segment(TABLE, text)


def test_a_long_name_is_one_segment():
    name = "The Inn of the Six Happinesses"
    assert said(segment({"name": name}, f"{name} is open.")) == [("name", name)]


def test_a_value_inside_another_goes_to_the_longer():
    record = segment(TABLE, "Near Raja Indian Cuisine, Aromi serves Indian food.")
    assert said(record) == [("near", "Raja Indian Cuisine"), ("name", "Aromi"), ("food", "Indian")]


def test_one_value_in_two_fields_is_told_apart():
    table = {"name": "Aromi", "priceRange": "high", "customer rating": "high"}
    record = segment(table, "Aromi has a high customer rating and a high price range.")
    assert [field for field, _ in said(record)] == ["name", "customer rating", "priceRange"]


def test_other_words_for_a_value_are_found():
    table = {"name": "Aromi", "priceRange": "moderate", "familyFriendly": "no"}
    record = segment(table, "Aromi is moderately priced but not kid friendly.")
    assert said(record)[1:] == [
        ("priceRange", "moderately"),
        ("familyFriendly", "not kid friendly"),
    ]


def test_each_reference_gets_a_record_that_does_not_depend_on_its_batch():
    texts = ["Aromi is Indian", "Aromi serves Indian food. " * 75, "Try Aromi."]
    records = list(segment_hsmm([{"id": 1, "table": TABLE, "target": texts}]))
    assert records == [{"id": 1} | segment(TABLE, text) for text in texts]


def segmented(*segments, fingerprint="f"):
    keys = ("text", "state", "field")
    return {
        "table": {"name": "Aromi", "open": True},
        "segments": [dict(zip(keys, segment, strict=True)) for segment in segments],
        "fingerprint": fingerprint,
    }


NAME, STOP = ("Aromi", 1, "name"), (".", 9, None)


def test_templates_count_sequences_of_states_and_take_their_usual_wording():
    records = [
        segmented(("Try ", 3, None), NAME, STOP),
        segmented(NAME, (" seems ", 2, None), ("not shut", 4, "open"), STOP),
        *[segmented(NAME, (" is ", 2, None), ("not shut", 4, "open"), STOP)] * 2,
    ]
    first, second = templates_extract(records)
    assert first == {
        "id": 1,
        "count": 3,
        "fields": ["name", "open"],
        "pattern": "{name} is {open=not shut}.",
        "example": "Aromi is not shut.",
        "states": [1, 2, 4, 9],
        "anchors": [0, 2, 3],
        "fingerprint": "f",
    }
    assert (second["id"], second["count"], second["pattern"]) == (2, 1, "Try {name}.")
    assert list(templates_extract(records, top=1)) == [first]


@pytest.mark.parametrize(
    ("records", "message"),
    [
        ([{"target": "Aromi."}], "record 1: .*segment-hsmm"),
        ([segmented(NAME), segmented(NAME, fingerprint="g")], "record 2: .*another model"),
        ([segmented(STOP)], "no templates"),
    ],
)
def test_unusable_segments_are_refused(records, message):
    with pytest.raises(GentoolError, match=message):
        templates_extract(records)


def test_brackets_in_a_text_stay_text_in_its_pattern():
    (template,) = templates_extract([segmented(("[a] {b} \\ ", 2, None), ("x", 1, "a=b}"))])
    assert Template(template["pattern"]).sentences == [
        [Clause(("[", "a", "]", "{", "b", "}", "\\"), "a=b}", "x"), Clause(())]
    ]


def test_a_pattern_parses_into_sentences_of_clauses():
    assert Template("Hello! {a} is [Quite, nice] {b c=d e}. It has {f}").sentences == [
        [Clause((), "a"), Clause(("is", Pin("Quite, nice")), "b c", "d e"), Clause(())],
        [Clause(("it", "has"), "f"), Clause(())],
    ]
