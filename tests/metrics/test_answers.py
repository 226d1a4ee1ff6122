"""squad, exact and edit."""

import pytest

from gentool.commands.preprocess import preprocess
from gentool.commands.score import score
from gentool.records import GentoolError


@pytest.mark.parametrize(
    ("version", "predictions", "exact_match", "f1", "digits"),
    [("2.0", "sample", 64.8109, 67.6097, 4), ("1.1", "bert-ensemble", 86.206, 92.196, 3)],
)
def test_squads_published_scores(data, version, predictions, exact_match, f1, digits):
    outputs = data / f"squad/predictions/v{version}-{predictions}.json.gz"
    records = preprocess("squad", [data / f"squad/dev-v{version}.json.gz"], outputs=outputs)
    scores = score(records, ["squad"])
    assert (round(scores["exact_match"], digits), round(scores["f1"], digits)) == (exact_match, f1)


@pytest.mark.parametrize(
    ("output", "target", "exact_match", "f1"),
    [
        ("The  U.S. Navy!", "us navy", 100, 100),
        ("red red wine", ["beer", "red wine"], 0, 80),
        ("", "", 100, 100),
        ("wine", "", 0, 0),
        ("", ["wine", "."], 0, 0),
    ],
)
def test_an_answer(output, target, exact_match, f1):
    scores = score([{"output": output, "target": target}], ["squad"])
    assert (scores["exact_match"], scores["f1"]) == (exact_match, f1)


def test_no_answer_is_no_reference_for_other_metrics():
    with pytest.raises(GentoolError, match="'target' is empty"):
        score([{"output": "", "target": ""}], ["squad", "bleu"])


def test_edits_are_summed_over_the_corpus_against_the_nearest_reference():
    records = [
        {"output": "x ^ { 2 }", "target": ["y", "x _ { 2 } ."]},  # 2 edits in 6
        {"output": " a  b ", "target": "a b"},  # 0 in 2
    ]
    scores = score(records, ["exact", "edit"])
    assert (scores["exact"], scores["edit"]) == (50, 75)


def test_case_and_characters():
    records = [{"output": "Kit ten", "target": "sitting"}, {"output": "A B", "target": "ab"}]
    scores = score(records, ["exact", "edit"], lowercase=True, tokenize="char")
    assert (scores["exact"], scores["edit"]) == (50, round(100 * (1 - 3 / 9), 2))
