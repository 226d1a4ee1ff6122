import math
import random

import pytest
import torch

from gentool.commands.train_seq2seq import train_seq2seq
from gentool.commands.translate import translate
from gentool.nn.cells import Reconstruction, nearest_cell_loss, total_variation
from gentool.records import GentoolError, parse_table
from gentool.seq2seq.codecs.cells import CellsCodec
from gentool.seq2seq.networks.cells import ConditionalReadout, JointReadout
from gentool.seq2seq.networks.encoders import Memory
from gentool.seq2seq.networks.readout import Focus
from gentool.seq2seq.settings import Architecture, Settings
from gentool.training.budget import Budget

TINY = Architecture(arch="attention", copy=True, width=16)
VARIANTS = {
    "conditional": {},
    "joint with both terms": {"copying": "joint", "reconstruct": True, "total_variation": True},
}


def race(seed):
    rng = random.Random(seed)
    first, second = ("".join(rng.sample("bcdfgaeiou", 6)).title() for _ in range(2))
    laps, falls = rng.randrange(100, 999), rng.randrange(100, 999)
    table = [[first, "laps", laps], [first, "falls", falls], [second, "laps", laps - 50]]
    return {"table": table, "target": f"{first} ran {laps} laps. {second} ran {laps - 50}."}


def learns_to_copy(folder, variant):
    settings = Settings(width=32, vocabulary=300, dropout=0, learning_rate=0.02, **variant)
    train_seq2seq(map(race, range(200)), folder, settings=settings, budget=Budget(steps=150))
    results = list(translate(map(race, range(1000, 1020)), folder))
    return sum(record["output"] == record["target"] for record in results) >= 18


@pytest.mark.parametrize("variant", VARIANTS)
def test_new_names_and_numbers_are_copied_from_the_right_cells(tmp_path, variant):
    assert learns_to_copy(tmp_path / "m", VARIANTS[variant])


@pytest.mark.gpu
@pytest.mark.parametrize("variant", VARIANTS)
def test_on_a_gpu(tmp_path, variant):
    assert learns_to_copy(tmp_path / "m", VARIANTS[variant])


def test_joint_copying_is_one_softmax_over_words_and_cells():
    logits, scores = torch.tensor([[1.0, 2, 3]]).log(), torch.tensor([[4.0, 5, 6]]).log()
    focus = Focus(torch.zeros(1, 16), scores.softmax(1), scores)
    # Two cells hold word 2, and one a word of its own.
    chances = JointReadout(TINY).log_probs(focus, logits, torch.tensor([[2, 4, 2]])).exp()
    assert chances[0].tolist() == pytest.approx([1 / 21, 2 / 21, 13 / 21, 0, 5 / 21, 0])


def test_the_switch_is_taught_to_copy_only_from_entities_of_the_sentence():
    attention, gate = torch.tensor([0.75, 0.25]).expand(1, 2, 2), torch.full((1, 2), math.log(4))
    focus = Focus(torch.zeros(1, 2, 16), attention, gate=gate)
    memory = Memory(
        torch.zeros(1, 2, 16), torch.ones(1, 2, dtype=torch.bool), torch.tensor([[3, 3]])
    )
    batch = {
        "target": torch.tensor([[3, 3]]),
        "cells": torch.tensor([[[0, 0, 0, 1], [0, 0, 0, 2]]]),
        "named": torch.tensor([[[False, False, True], [False, False, False]]]),
    }
    readout, weight = ConditionalReadout(TINY), torch.zeros(5, 16)
    taught, _ = readout.target_log_probs(focus, weight, memory, batch)
    assert taught.exp()[0].tolist() == pytest.approx([0.2 * 0.25, 0.8 / 5])
    either_way, _ = readout.eval().target_log_probs(focus, weight, memory, batch)
    assert either_way.exp()[0].tolist() == pytest.approx([0.2 + 0.8 / 5] * 2)


def test_each_token_knows_whom_its_sentence_names():
    pairs = [(parse_table(each["table"]), [each["target"]]) for each in map(race, range(50))]
    codec = CellsCodec.learn(pairs, Settings(vocabulary=300))
    table = parse_table([["Ann Qux", "laps", 7], ["Bo Zyx", "laps", 7]])
    source = codec.lay_out(table)
    (example,) = codec.examples(source, ["Bo Zyx ran 7. Qux ran too."])
    first = len(codec.encode("Bo Zyx ran 7.", source))
    rest = len(example["target"]) - first - 1
    assert example["named"].tolist() == [[0, 0, 1]] * first + [[0, 1, 0]] * rest + [[0, 0, 0]]


def test_reconstruction_takes_the_likeliest_real_cell_and_rewards_different_guesses():
    entities = torch.tensor([[[[0.5, 0.5], [0.9, 0.1]]]]).log()  # [batch, block, guess, id]
    values = torch.tensor([[[[0.2, 0.8], [0.6, 0.4]]]]).log()
    cells, mask = torch.tensor([[[0, 0], [1, 1], [0, 1]]]), torch.tensor([[True, True, False]])
    loss = nearest_cell_loss([entities, values], cells, mask)
    assert loss.item() == pytest.approx(-math.log(0.5 * 0.8) - math.log(0.9 * 0.6))
    assert total_variation([entities, values]).item() == pytest.approx(0.4)


def test_a_blocks_guesses_do_not_depend_on_padding():
    torch.manual_seed(0)
    network, states = Reconstruction([3, 4], width=8, block=4, guesses=2), torch.randn(1, 11, 8)
    padded, blocks = network(states, torch.arange(11)[None] < 6)
    alone, _ = network(states[:, :6], torch.ones(1, 6, dtype=torch.bool))
    assert blocks.tolist() == [[True, True, False]]
    torch.testing.assert_close(padded[1][:, :2], alone[1])


def test_total_variation_needs_reconstruction(tmp_path):
    with pytest.raises(GentoolError, match="--reconstruct"):
        train_seq2seq(map(race, range(9)), tmp_path / "m", settings=Settings(total_variation=True))
