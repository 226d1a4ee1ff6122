"""Untrained networks: the search's steps must agree with training's whole-text pass."""

import math
from itertools import product

import numpy as np
import pytest
import torch

from gentool.nn.padding import collate
from gentool.nn.transformer import Embedding
from gentool.seq2seq.networks.encoders import Memory, TokenEncoder
from gentool.seq2seq.networks.network import Network
from gentool.seq2seq.networks.pointer import overlap, runs_of_text
from gentool.seq2seq.networks.readout import Focus, Readout
from gentool.seq2seq.settings import Architecture
from gentool.seq2seq.stepper import NetworkStepper
from gentool.text.pieces import END, START

CPU, TOKENS = torch.device("cpu"), 12
ARCHS = ["transformer", "attention", "rnn", "window"]


def make_network(arch, **options):
    torch.manual_seed(0)
    sizes = {"width": 16, "layers": 2, "decoder_layers": 2, "heads": 2, "feed_forward": 32}
    architecture = Architecture(arch=arch, **sizes, **options)
    parts = TokenEncoder(architecture, None), Readout(architecture)
    return Network(architecture, TOKENS, *parts).eval()


def make_batch(pairs):
    def example(source, target):
        return {"source": np.array([*source, END])[:, None], "target": np.array([*target, END])}

    return collate([example(*pair) for pair in pairs], CPU)


def whole_text(network, pairs):
    batch = make_batch(pairs)
    memory = network.remember(batch)
    focus = network(batch, memory, torch.zeros(len(pairs), dtype=torch.long))
    return network.readout.target_log_probs(focus, network.embedding.weight, memory, batch)[0]


@pytest.mark.parametrize(("arch", "copy", "coverage"), [*product(ARCHS, [0, 1], [0, 1])])
@torch.no_grad()
def test_steps_on_a_ragged_padded_batch_equal_whole_texts_alone(arch, copy, coverage):
    network = make_network(arch, copy=copy, coverage=coverage)
    own = TOKENS + 1 if copy else 9
    sources = [[7, own, 8, 9, 7, own], [8], [9, own, 7]]
    # Rows fork, and inputs end early, as in a search.
    paths = {
        "a": (0, [7, own, 8, 9, 7]),
        "b": (0, [7, 8, 8, 7, own]),
        "c": (1, [8]),
        "d": (2, [9, own, 7]),
        "e": (2, [9, own]),
    }
    expected = {k: whole_text(network, [(sources[i], said)])[0] for k, (i, said) in paths.items()}

    stepper = NetworkStepper(network, lambda x: x @ network.embedding.weight.T, torch.tensor(0))
    state = stepper.first_state(network.remember(make_batch([(s, []) for s in sources])), False)
    rows = {key: source for key, (source, _) in paths.items()}
    for step in range(6):
        live = [key for key in paths if len(paths[key][1]) >= step]
        state = stepper.select(state, torch.tensor([rows[key] for key in live]))
        rows = {key: row for row, key in enumerate(live)}
        last = torch.tensor([[START, *paths[key][1]][step] for key in live])
        scores, state = stepper.step(state, last)
        for key, row in rows.items():
            found = scores[row, [*paths[key][1], END][step]]
            assert found.item() == pytest.approx(expected[key][step].item(), abs=1e-4)


def test_the_mixture_matches_a_case_worked_out_by_hand():
    # p_gen = 3/4. The source is token 1, an unknown word, token 1.
    focus = Focus(
        states=torch.tensor([[[0.5, 0.3, 0.2]]]).log(),
        attention=torch.tensor([[[0.1, 0.6, 0.3]]]),
        gate=torch.tensor([[math.log(3)]]),
    )
    source, readout = torch.tensor([[1, 4, 1]]), Readout(Architecture(copy=True))
    by_hand = [0.375, 0.225 + 0.1, 0.15, 0, 0.15, 0]
    assert sum(by_hand) == pytest.approx(1)
    mixture = readout.log_probs(focus, focus.states, source[:, None]).exp()
    assert mixture.flatten().tolist() == pytest.approx(by_hand)
    for token in (0, 1, 4):
        batch, memory = {"target": torch.tensor([[token]])}, Memory(None, None, source)
        found, _ = readout.target_log_probs(focus, torch.eye(3), memory, batch)
        assert found.exp().item() == pytest.approx(by_hand[token])


def test_the_coverage_loss_by_hand():
    attention = torch.tensor([[[0.7, 0.3], [0.4, 0.6], [0.0, 1.0]]])
    assert overlap(attention)[0].tolist() == pytest.approx([0, 0.4 + 0.3, 0.9])


def test_a_run_counts_the_said_tokens_before_a_position():
    runs = runs_of_text(torch.tensor([[5, 6, 7, 8]]), torch.tensor([[5, 6, 7, 8, 9, 6, 7]]))
    assert runs[0].tolist() == [
        [0, 1, 0, 0, 0, 0, 0],
        [0, 0, 2, 0, 0, 0, 1],
        [0, 0, 0, 3, 0, 0, 0],
        [0, 0, 0, 0, 3, 0, 0],
    ]


def test_an_example_trains_only_the_expert_that_fits_it_best():
    network = make_network("transformer", experts=3)
    batch = make_batch([([7, 8], [8, 9])])
    best = network.fits(batch, network.remember(batch)).argmax().item()
    with torch.autocast("cpu", torch.bfloat16):
        network.train().loss(batch).backward()
    assert network.styles.weight.grad.abs().sum(1).nonzero().flatten().tolist() == [best]
    assert all(weight.grad is not None for weight in network.parameters())


def test_an_expert_that_fits_nothing_still_gets_examples_in_training():
    network = make_network("transformer", experts=2).train()
    network.fits = lambda batch, memory: torch.stack([torch.zeros(10), -1 - torch.arange(10)], 1)
    chosen = network.assign({}, Memory(None, torch.ones(10, 1)))
    assert chosen.tolist() == [1, 1, 1, 0, 0, 0, 0, 0, 0, 0]


def test_an_embedding_has_unit_scale():
    assert Embedding(500, 64)(torch.arange(500)).std().item() == pytest.approx(1, abs=0.05)
