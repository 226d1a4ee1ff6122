import math
from itertools import pairwise
from types import SimpleNamespace

import pytest
import torch

from gentool.qa.examples import Example, Labelled, cropped, example_of, unanswerable
from gentool.qa.spans import Answer, best_spans, rank_answers
from gentool.qa.training import span_loss
from gentool.qa.windows import IMPOSSIBLE, Window, cut_windows
from gentool.records import RecordError


def test_the_best_spans_are_those_of_enumeration():
    torch.manual_seed(0)
    logits, lengths = torch.randn(3, 21, 2), [20, 5, 1]
    for row, length in zip(logits, lengths, strict=True):
        row[1 + length :] = IMPOSSIBLE
    for row, length, found in zip(logits, lengths, best_spans(logits, 4), strict=True):
        starts, ends = row.log_softmax(0).T.tolist()
        odds = {
            (first, last): starts[1 + first] + ends[1 + last] - starts[0] - ends[0]
            for first in range(length)
            for last in range(first, min(first + 4, length))
        }
        expected = sorted(odds, key=odds.get, reverse=True)[:50]
        assert [span[:2] for span in found] == expected
        assert [span.log_odds for span in found] == pytest.approx(
            [*map(odds.get, expected)], abs=1e-5
        )


def test_a_span_counts_once_and_a_text_sums_its_places():
    found = [
        Answer("Ann", 0, 0, 3, math.log(4)),
        Answer("Ann", 0, 0, 3, math.log(3)),  # again, from the next window
        Answer("Bob", 0, 9, 12, math.log(2)),
        Answer("Bob", 1, 5, 8, math.log(3)),
    ]
    assert rank_answers(found, may_abstain=True) == [
        ("Bob", 1, 5, 8, pytest.approx(0.5)),
        ("Ann", 0, 0, 3, pytest.approx(0.4)),
        ("", None, 0, 0, pytest.approx(0.1)),
    ]


@pytest.mark.parametrize("asked", [1, 15])
def test_windows_fit_cover_and_overlap(asked):
    for length in range(1, 100):
        question, context = (SimpleNamespace(spans=[(0, 1)] * n) for n in (asked, length))
        windows = cut_windows(question, context, 30)
        assert (windows[0].first, windows[-1].stop) == (0, length)
        assert all(window.size <= 30 for window in windows)
        assert all(a.stop - b.first == 10 and b.stop > a.stop for a, b in pairwise(windows))


@pytest.mark.parametrize("slide", [0, 0.5, 1])
def test_a_crop_keeps_its_answer(slide):
    whole = Window(None, None, 100, 130)
    for start, end in [(1, 1), (2, 4), (15, 24), (30, 30)]:
        window, first, last = cropped(Labelled(whole, start, end), 10, slide)
        assert 100 <= window.first == window.stop - 10 <= 120 and 1 <= first <= last <= 10
        assert (window.first + first, window.first + last) == (100 + start, 100 + end)
    assert cropped(Labelled(whole, 0, 0), 10, slide)[1:] == (0, 0)
    assert cropped(Labelled(whole, 1, 11), 10, slide).window == whole


def test_the_loss_is_equation_7_3():
    probabilities = torch.tensor([[[0.1, 0.2], [0.6, 0.3], [0.3, 0.5]]])
    loss = span_loss(lambda windows: probabilities.log() + 7, [Labelled(None, 1, 2)])
    assert loss.item() == pytest.approx(-(math.log(0.6) + math.log(0.5)))


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"target": "8"}, (9, 10)),
        ({"target": ["eight", " 8"], "target_starts": [0, 14]}, (15, 16)),
        ({"target": ""}, None),
        ({"target": []}, None),
        ({}, "no 'target'"),
        ({"target": "nine"}, "not in 'context'"),
        ({"target": ["8"], "target_starts": [0]}, "not at 0"),
        ({"target": [8]}, "not text"),
    ],
)
def test_an_answer_is_located_or_refused(keys, expected):
    record = {"question": "How many?", "context": "In 1858, 8 and 8 came."} | keys
    if isinstance(expected, str):
        with pytest.raises(RecordError, match=expected):
            example_of(record)
    else:
        assert example_of(record).span == expected


def test_a_made_unanswerable_question_never_has_its_answer():
    contexts = ["Ann won the cup.", "The cup went to ANN.", "Bob lost the cup."]
    examples = [Example("Who won the cup?", contexts[0], (0, 3))] * 20
    examples += [Example("Why?", context, None) for context in contexts]
    assert unanswerable(examples, 0.5, 0) == [Example("Who won the cup?", contexts[2], None)] * 10
