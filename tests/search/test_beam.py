import itertools
import math

import pytest
import torch

from gentool.search.beam import Beam, beam_search

TOKENS, LONGEST = 4, 4


class Toy:
    """Scores depend on the row's table and its last two tokens. Token 0 starts and ends."""

    start_token = end_token = 0

    def __init__(self, tables, seed=0):
        generator = torch.Generator().manual_seed(seed)
        logits = torch.randn(tables, TOKENS, TOKENS, TOKENS, generator=generator)
        self.scores = (2 * logits).log_softmax(-1)
        self.rows_seen = []

    def step(self, state, last):
        table, before = state
        self.rows_seen.append(len(last))
        return self.scores[table, before, last], (table, last)

    def select(self, state, rows):
        return state[0][rows], state[1][rows]

    def every_text(self, table):
        for length in range(LONGEST):
            for words in itertools.product(range(1, TOKENS), repeat=length):
                path = [0, 0, *words, 0]
                steps = zip(path, path[1:], path[2:], strict=False)
                yield sum(self.scores[table, a, b, c].item() for a, b, c in steps), [*words, 0]


def search(toy, tables, priors, beam):
    tables = torch.tensor(tables)
    return beam_search(toy, (tables, tables * 0), torch.tensor(priors), beam)


@pytest.mark.parametrize("seed", range(5))
def test_a_wide_beam_equals_exhaustive_search(seed):
    toy = Toy(3, seed)
    found = search(toy, [0, 1, 2], [[0.0]] * 3, Beam(200, LONGEST, n_best=10))
    for table, hypotheses in enumerate(found):
        expected = sorted(toy.every_text(table), reverse=True)[:10]
        assert [h.tokens for h in hypotheses] == [tokens for _, tokens in expected]
        assert [h.score for h in hypotheses] == pytest.approx([s for s, _ in expected], abs=1e-5)


def test_beginnings_compete_with_their_priors():
    toy = Toy(3)
    priors = [[-1.0, -0.2], [0.0, -math.inf]]
    first, second = search(toy, [0, 1, 2], priors, Beam(200, LONGEST, n_best=6))
    expected = sorted(
        (
            (score + priors[0][row], row, text)
            for row in (0, 1)
            for score, text in toy.every_text(row)
        ),
        reverse=True,
    )
    assert [(h.origin, h.tokens) for h in first] == [(row, text) for _, row, text in expected[:6]]
    assert {h.origin for h in second} == {2}


def test_a_batch_gives_what_its_inputs_give_alone():
    toy, beam = Toy(6), Beam(2, 12, n_best=2, margin=3.0)
    together = search(toy, range(6), [[0.0]] * 6, beam)
    for table, hypotheses in enumerate(together):
        (alone,) = search(toy, [table], [[0.0]], beam)
        assert [h[:2] for h in alone] == [h[:2] for h in hypotheses]


def test_forbidden_tokens_are_never_chosen_and_a_dead_end_gives_nothing():
    toy = Toy(2)
    toy.scores[0, :, :, 1] = -math.inf
    toy.scores[1, :, :, 0] = -math.inf
    some, none = search(toy, [0, 1], [[0.0]] * 2, Beam(50, LONGEST, n_best=50))
    assert len(some) == 1 + 2 + 4 + 8
    assert not any(1 in h.tokens for h in some)
    assert none == []


def test_hypotheses_beyond_the_margin_cost_no_rows():
    toy = Toy(1)
    toy.scores[:] = torch.tensor([0.01, 0.97, 0.01, 0.01]).log()
    toy.scores[0, 1, 1] = torch.tensor([0.97, 0.01, 0.01, 0.01]).log()
    ((best,),) = search(toy, [0], [[0.0]], Beam(4, 9, margin=2.0))
    assert best.tokens == [1, 1, 0]
    assert toy.rows_seen == [1, 1, 1]
