import random

import pytest

from gentool.commands.train_seq2seq import train_seq2seq
from gentool.seq2seq.settings import Settings
from gentool.training.budget import Budget

NUMBERS = {"eins": "one", "zwei": "two", "drei": "three", "vier": "four", "fünf": "five"}


@pytest.fixture(scope="session")
def train(tmp_path_factory):
    """`train(records, steps, **settings)` gives the folder of a very small model."""

    def run(records, steps, init=None, seed=0, **settings):
        sizes = {} if init else {"width": 32, "layers": 1}
        usual = {"batch_tokens": 400, "learning_rate": 0.02, "dropout": 0}
        out = tmp_path_factory.mktemp("seq2seq") / "model"
        settings = Settings(**sizes | usual | settings)
        train_seq2seq(records, out, settings=settings, init=init, budget=Budget(steps), seed=seed)
        return out

    return run


@pytest.fixture(scope="session")
def counting():
    """Sentences of German numbers, with their English."""
    chance = random.Random(0)
    said = [chance.choices([*NUMBERS], k=chance.randint(1, 4)) for _ in range(1500)]
    return [
        {
            "text": " ".join(words).capitalize() + ".",
            "target": " ".join(NUMBERS[word] for word in words).capitalize() + ".",
        }
        for words in said
    ]


@pytest.fixture(scope="session")
def de_en(train, counting):
    return train(counting, 250)
