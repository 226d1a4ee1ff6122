"""`translate --trace` and `--neighbors`, on models that learn to reverse a few words."""

import json
import random
import subprocess
import sys

import pytest

from gentool.commands.train_seq2seq import train_seq2seq
from gentool.commands.translate import translate
from gentool.commands.view import view
from gentool.records import GentoolError, read_records
from gentool.search import neighbors
from gentool.seq2seq.settings import Settings
from gentool.training.budget import Budget

WORDS = ["ant", "bee", "cat", "dog", "eel", "fox", "gnu", "hen"]
SOURCES = [
    {"text": "cat ant dog"},
    {"text": ""},
    {"text": "hen bee fox gnu"},
    {"text": "Öl 中 ant"},
]


def pairs(count):
    draw = random.Random(0)
    rows = (draw.sample(WORDS, draw.randint(2, 4)) for _ in range(count))
    return [{"text": " ".join(row), "target": " ".join(reversed(row))} for row in rows]


@pytest.fixture(scope="module")
def train(tmp_path_factory):
    def run(records, steps, **settings):
        folder = tmp_path_factory.mktemp("traced") / "model"
        small = Settings(width=32, layers=1, batch_tokens=400, dropout=0, **settings)
        train_seq2seq(records, folder, settings=small, budget=Budget(steps))
        return folder

    return run


@pytest.fixture(scope="module")
def copier(train):
    return train(pairs(600), 200, arch="attention", copy=True)


@pytest.fixture(scope="module")
def transformer(train):
    return train(pairs(200), 30, copy=False)


def parts_of(records):
    return [part for record in records for part in record["trace"]]


@pytest.mark.parametrize("name", ["copier", "transformer"])
def test_a_trace_changes_nothing_and_accounts_for_its_output(name, request, caplog):
    model, options = request.getfixturevalue(name), {"n_best": 2, "length_penalty": 0}
    traced = list(translate(SOURCES, model, trace=True, **options))
    bare = [{key: each[key] for key in each if key != "trace"} for each in traced]
    assert bare == list(translate(SOURCES, model, **options))
    assert traced[1]["trace"] == []
    for record in traced[:1] + traced[2:]:
        [part] = record["trace"]
        chosen = [branch for branch in part["beam"] if branch["fate"] == "chosen"]
        for tokens, key in (
            (part["source"], "text"),
            (part["steps"], "output"),
            (chosen, "output"),
        ):
            assert "".join(token["text"] for token in tokens) == record[key]
        for step in part["steps"]:
            assert len(step["attention"]) == len(part["source"])
            assert sum(step["attention"]) == pytest.approx(1, abs=1e-9)
            assert ("copy" in step) == (name == "copier")
    caplog.clear()
    assert 'id="tab-traces"' in view(traced, models=[model]) and not caplog.text


def test_attention_lies_on_the_word_that_is_copied(copier):
    [record] = translate([{"text": "hen bee fox gnu"}], copier, trace=True)
    assert record["output"] == "gnu fox bee hen"
    rows = [step["attention"] for step in record["trace"][0]["steps"][:4]]
    assert [row.index(max(row)) for row in rows] == [3, 2, 1, 0]


def test_an_alternative_as_a_prefix_is_taken_with_its_probability(copier):
    [part] = parts_of(translate(SOURCES[:1], copier, trace=True))
    first, second = part["steps"][:2]
    other = next(each for each in second["alternatives"][1:] if each["text"].strip() in WORDS)
    prefix = first["text"] + other["text"]
    [again] = translate([SOURCES[0] | {"prefix": prefix}], copier, trace=True)
    assert again["output"].startswith(prefix)
    taken = again["trace"][0]["steps"][1]
    assert taken["probability"] == pytest.approx(other["probability"], abs=1e-3)


def test_the_nearest_state_to_a_training_example_is_its_own(copier, tmp_path):
    training = pairs(50)
    (file := tmp_path / "train.jsonl").write_text("".join(f"{json.dumps(r)}\n" for r in training))
    line, record = next((n, r) for n, r in enumerate(training, 1) if len(r["text"].split()) == 4)
    [part] = parts_of(translate([record], copier, neighbors=read_records([file])))
    for side, key in (("source", "source"), ("steps", "target")):
        for token in part[side]:
            nearest = token["neighbors"][0]
            example = part["examples"][nearest["example"]]
            assert example["location"] == f"{file}:{line}"
            assert example[key][nearest["start"] : nearest["end"]] == token["text"].strip()
            assert nearest["similarity"] > 0.98
            assert nearest["point"] == pytest.approx(token["point"], abs=0.05)


def test_neighbors_say_what_they_leave_out(copier, monkeypatch, caplog):
    monkeypatch.setattr(neighbors, "MAX_NUMBERS", 1)
    [part] = parts_of(translate(SOURCES[:1], copier, neighbors=pairs(9)))
    assert len(part["examples"]) == 1
    assert "1 example" in caplog.text and "leaves out the rest" in caplog.text
    with pytest.raises(GentoolError, match="give the training file"):
        list(translate(SOURCES[:1], copier, neighbors=[]))


def test_a_model_with_no_attention_and_one_of_tables(train):
    plain = train(pairs(50), 2, arch="rnn", copy=False)
    [part] = parts_of(translate(SOURCES[:1], [plain, plain], trace=True))
    assert part["steps"][0].keys() == {"text", "probability", "alternatives"}

    tables = [{"table": {"pet": pet, "pest": "ant"}, "target": f"{pet}, no ant"} for pet in WORDS]
    [part] = parts_of(translate(tables[2:3], train(tables * 5, 2), trace=True))
    fields = [(token["text"].strip(), token.get("field")) for token in part["source"]]
    assert fields == [("cat", "pet"), ("ant", "pest"), ("", None)]


def test_without_a_trace_its_code_is_not_even_loaded(transformer):
    script = (
        "import sys; from gentool.commands.translate import translate; "
        f"list(translate([{{'text': 'ant'}}], {str(transformer)!r})); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "gentool.search.writing" in modules
    assert not {"gentool.search.trace", "gentool.search.neighbors"} & {*modules}


@pytest.mark.gpu
def test_tracing_on_a_gpu(train):
    model = train(pairs(200), 30, copy=True)
    traced = list(translate(SOURCES, model, neighbors=pairs(50)))
    assert [each["output"] for each in traced] == [e["output"] for e in translate(SOURCES, model)]
    for step in (step for part in parts_of(traced) for step in part["steps"]):
        assert sum(step["attention"]) == pytest.approx(1)
        assert len(step["neighbors"]) == neighbors.NEAREST
