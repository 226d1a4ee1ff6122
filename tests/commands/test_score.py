import tracemalloc

import pytest

from gentool.commands.score import METRICS, score, score_each
from gentool.records import GentoolError, OnError

ALL = [name for name in METRICS if name != "image-match"]
KEYS = ["bleu", "chrf", "nist", "cider", "coco_rouge", "rouge1", "rouge2", "rouge4", "rougeL"]
KEYS += ["rougeLsum", "exact_match", "f1", "exact", "edit"]
RECORDS = [
    {"id": 1, "output": "The Mill is a pub.", "target": ["The Mill is a pub.", "A pub."]},
    {"id": 2, "output": "Zed is near the river.", "target": "Zed is by the river."},
]


def test_files_pipes_and_python_agree(gentool, tmp_path):
    lines = gentool("score", "bleu", "--per-record", stdin=RECORDS).stdout
    (tmp_path / "in").write_text(lines)
    expected = [score(RECORDS, ALL)]
    assert gentool("score", *ALL, tmp_path / "in").records == expected
    assert gentool("score", *ALL, stdin=RECORDS[::-1]).records == expected
    assert list(expected[0]) == [*KEYS, "errors", "signatures"]


@pytest.mark.parametrize("output", ["", " ", "..."])
def test_empty_outputs_score_zero(output):
    scores = score([{"output": output, "target": "A pub"}] * 2, ALL)
    assert [scores[key] for key in KEYS] == [0] * len(KEYS)


@pytest.mark.parametrize("failure", [{"error": "upstream"}, {"output": None}])
def test_a_failed_record_counts_as_an_empty_output(failure):
    failed = score([RECORDS[0], RECORDS[1] | failure], ALL, on_error=OnError(keep=True))
    assert failed == score([RECORDS[0], RECORDS[1] | {"output": ""}], ALL) | {"errors": 1}


def test_an_unreadable_line_counts_as_an_error(gentool):
    stdin = '{"output": "a b", "target": "a b"}\n{broken\n'
    (scores,) = gentool("score", *ALL, "--on-error", "keep", stdin=stdin).records
    assert (scores["coco_rouge"], scores["errors"]) == (50, 1)
    assert (scores["exact_match"], scores["exact"], scores["rouge1"]) == (50, 50, 50)


def test_each_record_can_have_its_own_scores():
    records = [{"id": 0, "output": "A pub", "target": "A pub"}, {"error": "upstream"}, *RECORDS]
    short, failed, same, near = score_each(iter(records), ALL)
    assert (short["bleu"], same["bleu"], same["chrf"], near["coco_rouge"]) == (100, 100, 100, 80)
    assert failed == {"error": "upstream"}
    assert near.keys() == {*RECORDS[1], *KEYS}


def test_other_keys_can_be_scored(gentool):
    options = ["--field", "output=guess", "--field", "target=gold"]
    result = gentool("score", "chrf", *options, stdin=[{"guess": "pub", "gold": "pub"}])
    assert result.records[0]["chrf"] == 100


@pytest.mark.parametrize(
    ("records", "metrics", "message"),
    [
        ([], ALL, "no records"),
        ([RECORDS[0], {"output": "a"}], ALL, "record 2: the record has no 'target'"),
        ([{"target": "a"}], ALL, "record 1: the record has no 'output'"),
        (RECORDS, ["blue"], "choose among bleu"),
    ],
)
def test_what_cannot_be_scored_is_refused(records, metrics, message):
    with pytest.raises(GentoolError, match=message):
        score(records, metrics)


def test_metrics_without_corpus_weights_hold_no_records():
    def peak(count):
        records = ({"output": "a", "target": "a", "blob": bytes(10_000)} for _ in range(count))
        tracemalloc.start()
        score(records, ["bleu", "chrf", "coco-rouge", "squad", "edit"])
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(1000) < peak(100) + 1_000_000
