"""Each decoding option, alone and in pairs, against enumeration and hand calculation."""

import math
from dataclasses import replace
from itertools import combinations, pairwise, product

import pytest
import torch

from gentool.records import GentoolError
from gentool.search.beam import top_k
from gentool.search.ensemble import Ensemble
from gentool.search.writer import Decoding
from gentool.search.writing import Request, batches, rescore, write

LETTERS = ".ab"  # the full stop starts and ends
NEXT = [[0.1, 0.6, 0.3], [0.5, 0.1, 0.4], [0.2, 0.7, 0.1]]
OTHER = [[0.3, 0.2, 0.5], [0.1, 0.8, 0.1], [0.6, 0.2, 0.2]]


class Bigrams:
    """A writer whose source is a table of next letters. Each step covers a quarter of it."""

    start_token = end_token = 0
    decoding, batch_tokens, device = Decoding(), 1000, torch.device("cpu")
    read = None

    def __init__(self, table=None, vocabulary=LETTERS):
        self.table, self.vocabulary = table, vocabulary

    def size(self, source):
        return 1 + (source is NEXT)

    def longest(self, source):
        return 4

    def encode(self, text, source):
        return [LETTERS.index(letter) for letter in text]

    def decode(self, tokens, source):
        return "".join(LETTERS[token] for token in tokens)

    def begin(self, sources, search):
        tables = torch.tensor([self.table or source for source in sources]).log()
        return self, (tables, torch.zeros(len(sources)))

    def step(self, state, last):
        tables, steps = state
        return tables[torch.arange(len(last)), last], (tables, steps + 1)

    def select(self, state, rows):
        return state[0][rows], state[1][rows]

    def coverage(self, state):
        return (state[1] / 4).clamp(max=1).log()


def enumerate_texts(table, how, prefix=""):
    limit = 4 + len(prefix) if how.max_length is None else how.max_length
    for length in range(max(how.min_length, len(prefix)), limit + 1):
        for text in map("".join, product("ab", repeat=length)):
            n = how.block_ngrams
            grams = [text[at : at + n] for at in range(length - n + 1)] if n else []
            if text.startswith(prefix) and len(grams) == len(set(grams)):
                path = [LETTERS.index(letter) for letter in f".{text}."]
                total = sum(math.log(table[a][b]) for a, b in pairwise(path))
                total /= ((6 + length) / 6) ** how.length_penalty
                yield total + how.coverage_penalty * math.log(min(1, (length + 1) / 4)), text


OPTIONS = {
    "length_penalty": 3.0,
    "coverage_penalty": 2.0,
    "min_length": 2,
    "max_length": 3,
    "block_ngrams": 2,
    "prefix": "b",
    "n_best": 10,
}


@pytest.mark.parametrize("names", [*combinations(OPTIONS, 1), *combinations(OPTIONS, 2)], ids=str)
def test_a_wide_beam_equals_enumeration_under_any_two_options(names):
    options = {name: OPTIONS[name] for name in names}
    prefix = options.pop("prefix", "")
    how, writer = Decoding(beam=100, **options), Bigrams()
    asked = [(NEXT, prefix), (OTHER, ""), (NEXT, ""), (OTHER, prefix)]
    found = write(writer, [Request(table, writer.encode(text, 0)) for table, text in asked], how)
    for (table, text), outputs in zip(asked, found, strict=True):
        expected = {text: score for score, text in enumerate_texts(table, how, text)}
        best = sorted(expected.values(), reverse=True)[: how.n_best]
        assert [output.score for output in outputs] == pytest.approx(best, abs=1e-5)
        assert [expected[output.text] for output in outputs] == pytest.approx(best, abs=1e-5)


@pytest.mark.parametrize(
    ("options", "text", "score"),
    [
        ({}, "a", math.log(0.6 * 0.5)),
        ({"length_penalty": 1}, "a", math.log(0.3) * 6 / 7),
        ({"length_penalty": 1, "length_offset": 0}, "a", math.log(0.3) / 2),
        ({"min_length": 2}, "ba", math.log(0.3 * 0.7 * 0.5)),
        ({"coverage_penalty": 2}, "aba", math.log(0.6 * 0.4 * 0.7 * 0.5)),
    ],
)
def test_scores_by_hand_in_the_search_and_in_rescoring(options, text, score):
    how, writer = Decoding(**options), Bigrams()
    ((best,),) = write(writer, [Request(NEXT)], how)
    (again,) = rescore(writer, [Request(NEXT, best.tokens)], how)
    assert (best.text, best.score, again.score) == (text, *[pytest.approx(score)] * 2)


def test_a_likelihood_has_no_penalties():
    (found,) = rescore(Bigrams(), [Request(NEXT, [2, 2])], Decoding(length_penalty=2))
    assert (found.log_probability, found.tokens) == (pytest.approx(math.log(0.3 * 0.1 * 0.2)), 3)


def test_an_output_that_meets_the_limit_is_flagged():
    how = Decoding(beam=1)
    (ended,), (stopped,) = write(Bigrams(), [Request(NEXT), Request(OTHER, [1])], how)
    assert (ended.text, ended.truncated) == ("a", False)
    assert (stopped.text, stopped.truncated) == ("aaaaa", True)


def test_an_ensemble_takes_the_mean_of_probabilities():
    both = Ensemble([Bigrams(NEXT), Bigrams(OTHER)])
    (found,) = rescore(both, [Request(None, [1])], Decoding())
    assert found.log_probability == pytest.approx(math.log(0.4 * 0.3))
    with pytest.raises(GentoolError, match="different vocabularies"):
        Ensemble([Bigrams(), Bigrams(vocabulary="other")])


def test_a_margin_never_shortens_an_n_best_list():
    how = Decoding(n_best=10, margin=0.1)
    assert len(write(Bigrams(), [Request(NEXT)], how)[0]) == 10
    assert len(write(Bigrams(), [Request(NEXT)], replace(how, max_length=1))[0]) == 3


def test_top_k_by_blocks_is_top_k():
    scores = torch.randn(7, 9001, generator=torch.Generator().manual_seed(0))
    scores[0, -1] = scores[1, :3] = 9.0
    values, places = top_k(scores, 5)
    assert torch.equal(values, scores.topk(5).values)
    assert torch.equal(values, scores.gather(1, places))


def test_workers_give_each_request_what_one_process_does(monkeypatch):
    writer = Bigrams()
    writer.batch_tokens = 1  # a batch for each request
    requests = [Request(table, [token]) for table in (NEXT, OTHER) for token in (1, 2)] * 2
    found = []
    for cores in (1, 2):
        monkeypatch.setattr(torch, "get_num_threads", lambda cores=cores: cores)
        found.append(write(writer, requests, Decoding(beam=2, max_length=4)))
    assert found[0] == found[1]
    assert [best.tokens[0] for best, *_ in found[1]] == [1, 2] * 4


def test_batches_are_evened_out():
    # A budget of 1,000 holds ten of these, which would give 10, 10 and 4.
    assert list(map(len, batches([20] * 24, Bigrams(), beam=5))) == [6, 6, 6, 6]
