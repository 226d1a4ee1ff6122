import math
from collections import Counter

import pytest
import torch
from torch.testing import assert_close

from gentool.search.sampler import Sampling, draw, weigh

CPU = torch.device("cpu")
CHANCES = torch.tensor([[0.1, 0.4, 0.0, 0.3, 0.2]])
# From each token to the next. 0 starts a text, and ends it.
NEXT = torch.tensor([[0.0, 0.7, 0.3], [0.5, 0.1, 0.4], [0.8, 0.2, 0.0]])


class Bigrams:
    start_token = end_token = 0

    def step(self, state, last):
        return NEXT[last].log(), state

    def select(self, state, rows):
        return state


def shares(scores, **settings):
    weights = weigh(scores, Sampling(**settings))
    return weights / weights.sum(1, keepdim=True)


@pytest.mark.parametrize(
    ("settings", "weights"),
    [
        ({}, [1, 4, 0, 3, 2]),
        ({"temperature": 0.5}, [1, 16, 0, 9, 4]),
        ({"top_k": 2}, [0, 4, 0, 3, 0]),
        ({"top_k": 99}, [1, 4, 0, 3, 2]),
        ({"top_p": 0.75}, [0, 4, 0, 3, 2]),
        ({"top_p": 0.0}, [0, 1, 0, 0, 0]),
        ({"top_k": 3, "top_p": 0.75}, [0, 4, 0, 3, 0]),
        ({"temperature": 0.5, "top_p": 0.75}, [0, 16, 0, 9, 0]),
        ({"temperature": 0.5, "top_k": 3}, [0, 16, 0, 9, 4]),
        ({"temperature": 1e-30}, [0, 1, 0, 0, 0]),
    ],
)
def test_settings_reshape_the_chances_as_worked_out_by_hand(settings, weights):
    assert_close(shares(CHANCES.log(), **settings), torch.tensor([weights]) / sum(weights))


def test_the_nucleus_is_that_of_a_full_sort_for_sure_and_unsure_rows():
    torch.manual_seed(0)
    chances = (torch.randn(4, 5000) * torch.tensor([[8], [3], [1], [0.1]])).softmax(1).double()
    ordered = chances.sort(descending=True).values
    sizes = (ordered.cumsum(1) - ordered < 0.9).sum(1)
    assert sizes[0] < 64 and sizes[-1] > 4000
    assert shares(chances.log(), top_p=0.9).count_nonzero(1).tolist() == sizes.tolist()


def test_texts_come_as_often_as_the_model_says_with_its_scores():
    drawn = draw(Bigrams(), None, range(5000), Sampling(), CPU)
    counts = Counter(tuple(each.tokens) for each in drawn)
    scores = {tuple(each.tokens): each.score for each in drawn}
    for text, chance in {(1, 0): 0.35, (2, 0): 0.24, (1, 2, 0): 0.224, (2, 1, 0): 0.03}.items():
        assert counts[text] / 5000 == pytest.approx(chance, abs=0.02)
        assert scores[text] == pytest.approx(math.log(chance))
    assert min(scores.values()) > -math.inf


def test_a_sample_depends_on_its_own_seed_alone():
    together = draw(Bigrams(), None, range(40), Sampling(), CPU)
    alone = [draw(Bigrams(), None, [seed], Sampling(), CPU)[0] for seed in range(40)]
    assert [each.tokens for each in together] == [each.tokens for each in alone]


def test_no_temperature_is_greedy():
    drawn = draw(Bigrams(), None, range(9), Sampling(temperature=0), CPU)
    assert [each.tokens for each in drawn] == [[1, 0]] * 9
