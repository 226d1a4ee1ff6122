import json

import pytest

from gentool.commands.preprocess import preprocess
from gentool.records import GentoolError

CONTEXT = "Ann met Bo in Rome."
ROME = {"text": "Rome", "answer_start": 14}
QUESTIONS = [
    {
        "id": "a",
        "question": "Where?",
        "answers": [ROME, {"text": "in Rome", "answer_start": 11}, ROME],
    },
    {"id": "b", "question": "Why?", "answers": [], "plausible_answers": [ROME]},
    {"id": "c", "question": "Who?"},
]


@pytest.fixture
def write(tmp_path):
    def write(content, name="dev.json"):
        (tmp_path / name).write_text(json.dumps(content, indent=1))
        return tmp_path / name

    return write


def squad(questions):
    return {"data": [{"title": "Ann", "paragraphs": [{"context": CONTEXT, "qas": questions}]}]}


def test_questions_have_their_distinct_answers_and_offsets(write):
    answered, unanswerable, withheld = preprocess("squad", [write(squad(QUESTIONS))])
    assert answered == {
        "id": "a",
        "paragraph": "Ann/1",
        "question": "Where?",
        "context": CONTEXT,
        "target": ["Rome", "in Rome"],
        "target_starts": [14, 11],
    }
    assert unanswerable["target"] == ""
    assert "target" not in withheld


def test_paragraphs_are_a_collection(gentool, write):
    result = gentool("preprocess", "--from", "squad", "--paragraphs", write(squad(QUESTIONS)))
    assert result.records == [{"id": "Ann/1", "text": CONTEXT}]


def test_predictions_join_by_id(write, caplog):
    source = [write(squad(QUESTIONS))]
    outputs = write({"z": "Bo", "c": "Ann", "b": "", "a": "Rome"}, "predictions.json")
    records = preprocess("squad", source, outputs=outputs)
    assert [record["output"] for record in records] == ["Rome", "", "Ann"]
    assert "1 output left out" in caplog.text
    with pytest.raises(GentoolError, match="no text for 2 of 3 records, such as the id 'b'"):
        next(preprocess("squad", source, outputs=write({"a": "Rome"}, "predictions.json")))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"a": "Rome"}, "the file has no 'data'"),
        ([1], "the file is malformed"),
        (squad([{"id": "a"}]), "Ann/1, question 1: the question has no 'question'"),
    ],
)
def test_other_json_is_refused(write, content, message):
    with pytest.raises(GentoolError, match=message):
        list(preprocess("squad", [write(content)]))
