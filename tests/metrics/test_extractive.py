import pytest

from gentool.metrics.extractive import Totals, content_ordering


def test_relation_generation_and_coverage_are_summed_over_the_corpus():
    totals = Totals()
    totals.add_text({"a": True, "b": True, "c": False}, stated=2, values=4)
    totals.add_text({"a": True}, stated=1, values=2)
    totals.add_text({}, stated=0, values=4)
    assert totals.scores() == {"rg_precision": 75, "rg_count": 1, "coverage": 30}


def test_content_selection_is_summed_and_ordering_is_averaged():
    totals = Totals()
    totals.add_references("abc", ["bacd"])  # one swap and one insertion, in four
    totals.add_references("x", ["yz"])
    totals.add_references("", [""])
    scores = totals.scores()
    assert [scores[key] for key in ("cs_precision", "cs_recall", "cs_f1", "co")] == [75, 50, 60, 25]


def test_several_references_weigh_as_much_as_one():
    totals = Totals()
    totals.add_references("ab", ["ab", "cd"])
    totals.add_references("ab", ["ab"])
    assert [totals.scores()[key] for key in ("cs_precision", "cs_recall", "co")] == [75, 75, 75]


@pytest.mark.parametrize(
    ("facts", "reference", "expected"),
    [
        ("abcd", "abcd", 1),
        ("abcd", "acbd", 3 / 4),
        ("ca", "abc", 0),  # the unrestricted distance is 2, not 3
        ([-1], [-2], 0),  # they have one hash
    ],
)
def test_content_ordering(facts, reference, expected):
    assert content_ordering(facts, reference) == pytest.approx(expected)


def test_saying_nothing_scores_nothing():
    totals = Totals()
    totals.add_text({}, stated=0, values=0)
    totals.add_references([], [[]])
    assert set(totals.scores().values()) == {0}
