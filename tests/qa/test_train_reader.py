import json
import random

import pytest
import torch

from gentool.commands.qa_span import qa_span
from gentool.commands.train_reader import train_reader
from gentool.qa.readers import open_reader
from gentool.qa.windows import cut_windows
from gentool.records import GentoolError
from gentool.training.budget import Budget

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def stories(count, seed):
    """Names and things are new each time, so only reading gives the answer."""
    rng = random.Random(seed)

    def word():
        return "".join(rng.choices("bcdfgklmnprtvz", k=6))

    records = []
    for _ in range(count):
        facts = [(f"{word()} {word()}".title(), word()) for _ in range(rng.randint(2, 3))]
        name, thing = rng.choice(facts)
        context = " ".join(f"{who} made the {what}." for who, what in facts)
        records.append({"question": f"Who made the {thing}?", "context": context, "target": name})
    return records


def accuracy(records, model):
    results = list(qa_span(records, model=model))
    return sum(each["output"] == each["target"] for each in results) / len(results)


def train_small(out):
    options = {"width": 32, "layers": 1, "negatives": 0.3, "budget": Budget(steps=120)}
    train_reader(stories(1000, seed=0), out, **options)
    return out


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return train_small(tmp_path_factory.mktemp("qa") / "reader")


def test_it_learns_to_read_and_to_abstain(model):
    unseen = stories(50, seed=1)
    assert accuracy(unseen, model) > 0.95
    unrelated = [each | {"question": "Who made the xyxyxy?", "target": ""} for each in unseen]
    assert accuracy(unrelated, model) > 0.9


def test_the_last_of_10_000_words_is_read(model):
    *others, last = stories(850, seed=2)
    context = " ".join(each["context"] for each in [*others, last])
    assert len(context.split()) > 10_000
    (result,) = qa_span([last | {"context": context}], model=model, always_answer=True)
    assert result["output"] == last["target"] == context[result["start"] : result["end"]]


def test_padding_changes_no_logit(model, monkeypatch):
    monkeypatch.setattr("gentool.nn.device.has_fast_bf16", lambda device: False)
    reader = open_reader(model, torch.device("cpu"))
    texts = ["Who?", "Ann did it.", "Who made the thing that Ann did?", "Bob made it. " * 70]
    short, long = (cut_windows(*reader.tokenize(texts[n : n + 2]), 319) for n in (0, 2))
    torch.testing.assert_close(reader(short)[0], reader(short + long)[0, :5], atol=1e-4, rtol=1e-4)


def test_a_pretrained_encoder_is_tuned_and_reopened(tmp_path):
    records, out = stories(4, seed=0), tmp_path / "reader"
    train_reader(records, out, encoder=ENCODER, negatives=0, budget=Budget(steps=15))
    assert json.loads((out / "config.json").read_text())["pretrained"] == ENCODER
    train_reader(records, tmp_path / "more", encoder=out, negatives=0, budget=Budget(steps=1))
    assert accuracy(records, out) == accuracy(records, tmp_path / "more") == 1


def test_records_with_no_answers_are_refused(tmp_path):
    with pytest.raises(GentoolError, match="no question has an answer"):
        train_reader([{"question": "Who?", "context": "No one.", "target": ""}], tmp_path / "m")


@pytest.mark.gpu
def test_it_learns_on_a_gpu(tmp_path):
    assert accuracy(stories(50, seed=1), train_small(tmp_path / "reader")) > 0.95
