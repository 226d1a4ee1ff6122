"""Traces of a model that is a table of probabilities, so that each figure is known by hand."""

import math

import pytest
import torch

from gentool.search.inspection import next_piece, pieces
from gentool.search.neighbors import project
from gentool.search.trace import Tracer, rounded_shares
from gentool.search.writer import Decoding
from gentool.search.writing import Request, write

WORDS = ["<s>", "</s>", "a", "b", "c"]
NEXT = torch.tensor(
    [
        [0, 0, 0.5, 0.4, 0.1],  # the greedy "a" leads nowhere good
        [0, 1, 0, 0, 0],
        [0, 0.45, 0, 0.3, 0.25],
        [0, 0.1, 0, 0, 0.9],
        [0, 0.8, 0.2, 0, 0],
    ]
)


class Bigrams:
    start_token, end_token = 0, 1
    batch_tokens, device = 100, torch.device("cpu")

    def size(self, source):
        return 1

    def longest(self, source):
        return 6

    def encode(self, text, source):
        return [WORDS.index(word) for word in text.split()]

    def decode(self, tokens, source):
        return " ".join(WORDS[token] for token in tokens)

    def begin(self, sources, search):
        return self, None

    def step(self, state, last):
        return NEXT[last].log(), None

    def select(self, state, rows):
        return None


def trace(*prefixes):
    writer, how = Bigrams(), Decoding(beam=2)
    requests = [Request(None, writer.encode(prefix, None)) for prefix in prefixes]
    return Tracer(writer, how)(requests, [best for best, *_ in write(writer, requests, how, True)])


def test_steps_have_the_models_probabilities_and_its_alternatives():
    [part] = trace("")
    assert [(s["text"], s["probability"]) for s in part["steps"]] == [
        ("b", 0.4),
        (" c", 0.9),
        ("", 0.8),
    ]
    assert part["steps"][-1]["end"] is True
    assert [[(a["text"], a["probability"]) for a in s["alternatives"]] for s in part["steps"]] == [
        [("a", 0.5), ("b", 0.4), ("c", 0.1)],
        [(" c", 0.9), ("", 0.1)],
        [("", 0.8), (" a", 0.2)],
    ]


def test_the_beam_is_each_inputs_own_tree():
    forced, free = trace("c", "")
    assert [(b["text"], b["parent"], b["fate"]) for b in free["beam"]] == [
        ("a", None, "extended"),
        ("b", None, "chosen"),
        (" c", 1, "chosen"),
        ("", 0, "finished"),
        ("", 2, "chosen"),
    ]
    expected = [math.log(p) for p in (0.5, 0.4, 0.4 * 0.9, 0.5 * 0.45, 0.4 * 0.9 * 0.8)]
    assert [branch["score"] for branch in free["beam"]] == pytest.approx(expected, abs=1e-3)
    assert [(b["text"], b["fate"]) for b in forced["beam"]] == [
        ("c", "chosen"),
        ("", "chosen"),
        (" a", "pruned"),
    ]
    assert forced["steps"][0]["probability"] == 0.1  # the model's, though it had no choice


def test_a_long_row_still_sums_to_one_when_rounded():
    rows = torch.stack([torch.full((3000,), 1 / 3000), torch.randn(3000).softmax(0)])
    rounded = torch.tensor(rounded_shares(rows), dtype=torch.float64)
    assert rounded.sum(1).tolist() == pytest.approx([1, 1], abs=1e-9)
    assert (rounded - rows).abs().max() <= 1e-4


def test_a_character_of_several_tokens_goes_to_the_last():
    def decode(tokens):
        return bytes(tokens).decode(errors="replace")

    assert pieces(list("a中b".encode()), decode) == ["a", "", "", "中", "b"]
    assert next_piece([97, 0xC3], 0xA9, decode) == "é"


def test_states_that_lie_in_a_plane_keep_their_distances():
    flat = torch.randn(12, 2, generator=torch.Generator().manual_seed(0))
    plane = torch.linalg.qr(torch.randn(16, 2)).Q.T
    points = project(flat @ plane + 3).float()
    torch.testing.assert_close(torch.pdist(points), torch.pdist(flat), atol=5e-3, rtol=0)
