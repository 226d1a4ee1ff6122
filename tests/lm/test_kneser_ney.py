import random
from collections import Counter

import numpy as np
import pytest

from gentool.lm.kneser_ney import END, START, KneserNey, as_stream

A, B, C, UNSEEN = 2, 3, 4, 5


def after(model, text):
    histories = model.begin(1)
    for token in (START, *text):
        histories = model.extend(histories, np.array([token]))
    return model.distributions(histories)[0]


def random_texts(count, tokens, seed=0):
    rng = random.Random(seed)
    weights = [1 / rank**1.5 for rank in range(1, tokens - 1)]
    return [rng.choices(range(2, tokens), weights, k=rng.randrange(9)) for _ in range(count)]


def test_a_case_worked_out_by_hand():
    """The texts are "a b", "a c" and "b", and the discount is 1/2.

    a, b, c and the end follow 1, 2, 1 and 2 different tokens, of 6. That leaves 4 × 1/2 / 6 to the
    five tokens evenly, so p(a) = 1/12 + 1/15 = 3/20 and p(b) = 3/12 + 1/15 = 19/60.
    """
    model = KneserNey.estimate(as_stream([[A, B], [A, C], [B]]), tokens=6, order=2, discount=0.5)
    assert after(model, [A])[B] == pytest.approx(1 / 4 + 1 / 2 * 19 / 60)
    assert after(model, [A])[A] == pytest.approx(1 / 2 * 3 / 20)
    assert after(model, [A])[UNSEEN] == pytest.approx(1 / 2 * 1 / 15)
    assert after(model, [])[A] == pytest.approx(3 / 2 / 3 + 1 / 3 * 3 / 20)
    assert after(model, [UNSEEN])[B] == pytest.approx(19 / 60)
    assert np.exp(model.log_probabilities([A, B])) == pytest.approx([11 / 20, 49 / 120, 199 / 240])


@pytest.mark.parametrize("order", [1, 2, 3, 5, 10])
@pytest.mark.parametrize("texts", [1, 300])
def test_probabilities_sum_to_one_after_any_history(order, texts):
    model = KneserNey.estimate(as_stream(random_texts(texts, 30)), 32, order)
    for text in [*random_texts(20, 30), *random_texts(20, 32, seed=1), [31, 31]]:
        chances = after(model, text)
        assert chances.sum() == pytest.approx(1, abs=1e-5)
        assert chances[START] == 0 and (chances[1:] > 0).all()


def test_it_equals_the_recursion_of_chen_and_goodman():
    order, tokens, texts = 3, 60, random_texts(400, 60)
    raw = Counter(
        tuple(marked[start : start + length])
        for marked in ([START, *text, END] for text in texts)
        for length in range(1, order + 1)
        for start in range(len(marked) - length + 1)
    )
    counts = Counter(gram[1:] for gram in raw if len(gram) > 1)
    counts.update({g: n for g, n in raw.items() if len(g) == order or (g[0] == START and g[1:])})

    def discount(gram):
        n = Counter(count for other, count in counts.items() if len(other) == len(gram))
        k = min(counts[gram], 3)
        return k and k - (k + 1) * n[1] / (n[1] + 2 * n[2]) * n[k + 1] / n[k]

    def chance(history, token):
        lower = chance(history[1:], token) if history else 1 / (tokens - 1)
        grams = [gram for gram in counts if gram[:-1] == history]
        own = counts[*history, token] - discount((*history, token))
        total = sum(counts[gram] for gram in grams)
        return (own + sum(map(discount, grams)) * lower) / total if total else lower

    model = KneserNey.estimate(as_stream(texts), tokens, order)
    for text in random_texts(4, tokens, seed=2):
        marked = (START, *text, END)
        expected = [chance(marked[max(0, i - 2) : i], marked[i]) for i in range(1, len(marked))]
        assert np.exp(model.log_probabilities(text)) == pytest.approx(expected, rel=1e-5)
        assert after(model, text)[END] == pytest.approx(expected[-1], rel=1e-5)
