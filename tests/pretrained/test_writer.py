"""Tiny random models of each family, against transformers itself."""

import json
import shutil
from functools import cache

import pytest
import torch

from gentool.commands.models import open_writer
from gentool.commands.sample import sample
from gentool.commands.train_lm import train_lm
from gentool.commands.train_seq2seq import train_seq2seq
from gentool.commands.translate import translate
from gentool.lm.training import Settings as LmSettings
from gentool.nn.hardware import chosen
from gentool.pretrained.decoder import NativeDecoder
from gentool.records import GentoolError
from gentool.seq2seq.settings import Settings
from gentool.training.budget import Budget

from tiny_models import END, MODELS, PAD, START, WORDS, save_tiny

TEXTS = ["a b c", "d", "l k j i h g f e d c b a " * 3, "e e f", "A b . A c ."]


@pytest.fixture(autouse=True)
def _fp32(monkeypatch):
    monkeypatch.setattr(chosen, "precision", "fp32")


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """A family's folder and its transformers model."""
    return cache(lambda name: (folder := tmp_path_factory.mktemp(name), save_tiny(name, folder)))


def ids(text):
    return [WORDS.index(word) for word in text.split()]


def generated(model, text, **settings):
    """What transformers writes, as words."""
    if not model.config.is_encoder_decoder:
        tokens = model.generate(torch.tensor([ids(text)]), **settings)[0, len(ids(text)) :]
    else:
        opening = 2 if model.config.model_type == "bart" else 1
        tokens = model.generate(torch.tensor([[*ids(text), END]]), **settings)[0, opening:]
    return [WORDS[token] for token in tokens if token not in (START, END)]


@torch.no_grad()
def log_likelihood(model, text, output):
    target = [*ids(output), END]
    if model.config.is_encoder_decoder:
        opening = [END, START] if model.config.model_type == "bart" else [PAD]
        said = torch.tensor([opening + target[:-1]])
        logits = model(torch.tensor([[*ids(text), END]]), decoder_input_ids=said).logits
    else:
        logits = model(torch.tensor([ids(text) + target[:-1]])).logits
    return logits[0, -len(target) :].log_softmax(1)[range(len(target)), target].sum().item()


def records(texts=TEXTS):
    return [{"text": text} for text in texts]


def outputs(results):
    return [result["output"].split() for result in results]


@pytest.mark.parametrize("name", MODELS)
def test_greedy_output_of_a_padded_batch_equals_transformers(tiny, name):
    folder, model = tiny(name)
    found = translate(records(), folder, min_length=4, max_length=22, block_ngrams=0)
    expected = [generated(model, text, min_new_tokens=4, max_new_tokens=22) for text in TEXTS]
    assert outputs(found) == expected
    is_native = isinstance(open_writer(folder).stepper.decoder, NativeDecoder)
    assert is_native == (name not in ("marian", "llama"))


@pytest.mark.parametrize("name", MODELS)
def test_every_hypothesis_of_a_beam_has_the_score_that_transformers_gives_it(tiny, name):
    folder, model = tiny(name)
    settings = {"min_length": 3, "max_length": 20, "block_ngrams": 2, "length_penalty": 0}
    for result in translate(records(), folder, beam=6, n_best=4, **settings):
        assert len(result["n_best"]) == 4
        for way in result["n_best"]:
            expected = log_likelihood(model, result["text"], way["output"])
            assert way["score"] == pytest.approx(expected, abs=2e-3)


@pytest.mark.parametrize("name", ["t5", "gpt2", "llama"])
def test_samples_have_their_true_scores_in_any_batch(tiny, name):
    folder, model = tiny(name)
    together = list(sample(records(), folder, count=3, max_length=12))
    apart = [each for one in records() for each in sample([one], folder, count=3, max_length=12)]
    assert outputs(together) == outputs(apart)
    assert len({each["output"] for each in together}) > 5
    for each in together:
        expected = log_likelihood(model, each["text"], each["output"])
        assert each["score"] == pytest.approx(expected, abs=2e-3)


def test_the_models_own_settings_are_the_defaults(tiny, tmp_path, caplog):
    folder, model = tiny("bart")
    own = {"min_length": 9, "max_length": 14, "forced_eos_token_id": END, "no_repeat_ngram_size": 2}
    file = shutil.copytree(folder, tmp_path / "bart") / "generation_config.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | own | {"typical_p": 0.5}))
    found = outputs(translate(records(), file.parent))
    assert found == [generated(model, text, **own) for text in TEXTS]
    assert "does not apply the model's typical_p" in caplog.text


def test_a_long_text_is_read_in_windows_or_sentences_that_each_have_the_instruction(tiny):
    writer, body = open_writer(tiny("t5")[0]), "A b c d e f g h i . " * 50
    windows = writer.read({"text": f"summarize: {body}"}, whole=False)
    assert windows.notes == {"windows": 3}
    assert all(part[:2] == ids("summarize :") and len(part) <= 200 for part in windows.parts)
    assert [token for part in windows.parts for token in part[2:-1]] == ids(body)
    sentences = writer.read({"text": f"translate: {body}"}, whole=False)
    assert sentences.parts == [[*ids("translate : A b c d e f g h i ."), END]] * 50
    cut = writer.read({"text": body}, whole=True)
    assert (cut.parts, cut.notes) == ([[*ids(body)[:199], END]], {"truncated": True})


def test_empty_and_odd_texts(tiny):
    texts = ["", "translate: ", "a 猫 b 猫", "a \ud800"]
    found = list(translate(records(texts), tiny("t5")[0], max_length=3))
    assert outputs(found[:2]) == [[], []]
    assert [each.get("omitted") for each in found] == [None, None, ["猫"], ["\ud800"]]


def test_nothing_goes_past_the_models_positions(tiny):
    folder, _ = tiny("gpt2")
    (found,) = sample(records(["a " * 100]), folder, min_length=500, max_length=500)
    assert found["truncated"] and len(found["output"].split()) == 8
    with pytest.raises(GentoolError, match="'target' has over 63 tokens"):
        list(translate([{"target": "a " * 64}], folder, score_target=True))


@pytest.mark.parametrize("name", ["flan", "bart", "marian"])
def test_a_tuned_encoder_decoder_has_learned_and_stands_alone(tiny, tmp_path, name):
    start = shutil.copytree(tiny(name)[0], tmp_path / "start")
    pairs = [{"a": "b", "target": "c d e"}, {"a": "f", "target": "g h"}, {"a": "j", "target": ""}]
    settings = Settings(learning_rate=0.01, dropout=0)
    train_seq2seq(pairs, tmp_path / "m", init=start, settings=settings, budget=Budget(steps=60))
    shutil.rmtree(start)
    found = list(translate([{"a": "f"}, {"table": {"a": "b"}}], tmp_path / "m"))
    assert [(each["table"]["a"], each["output"]) for each in found] == [
        ("f", "g h"),
        ("b", "c d e"),
    ]
    config = json.loads((tmp_path / "m" / "config.json").read_text())
    assert (config["kind"], config["pretrained"]) == ("seq2seq", str(start))
    assert (config["training"]["pairs"], config["training"]["skipped"]) == (2, 1)


@pytest.mark.parametrize("name", ["gpt2", "llama"])
def test_a_causal_model_is_tuned_and_tuned_again(tiny, tmp_path, name):
    start, settings = tiny(name)[0], LmSettings(learning_rate=0.01, dropout=0)
    for out, text in {"first": "a b c d", "second": "a b g h i"}.items():
        train_lm(records([text]), tmp_path / out, init=start, settings=settings, budget=Budget(40))
        start = tmp_path / out
        assert outputs(sample(records(["a b"]), start, temperature=0)) == [text.split()[2:]]


def test_a_model_of_the_other_kind_or_shape_is_refused(tiny, tmp_path):
    with pytest.raises(GentoolError, match="with `gentool train seq2seq`"):
        train_lm(records(), tmp_path / "m", init=tiny("t5")[0])
    with pytest.raises(GentoolError, match="with `gentool train lm`"):
        train_seq2seq(records(), tmp_path / "m", init=tiny("gpt2")[0])
    with pytest.raises(GentoolError, match="leave out --width"):
        train_lm(records(), tmp_path / "m", init=tiny("gpt2")[0], settings=LmSettings(width=64))


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
@pytest.mark.parametrize("name", MODELS)
def test_bf16_scores_are_near_the_true_ones(tiny, monkeypatch, name, device):
    if device == "cpu" and not torch.ops.mkldnn._is_mkldnn_bf16_supported():
        pytest.skip("this CPU has no bf16")
    monkeypatch.setattr(chosen, "precision", "bf16")
    folder, model = tiny(name)
    found = translate(records(), folder, beam=3, min_length=5, max_length=8, length_penalty=0)
    for each in found:
        expected = log_likelihood(model, each["text"], each["output"])
        assert each["score"] == pytest.approx(expected, rel=0.05)


@pytest.mark.gpu
def test_tuning_on_a_gpu(tiny, tmp_path):
    pairs, settings = [{"text": "a", "target": "c d e"}], Settings(learning_rate=0.01, dropout=0)
    train_seq2seq(pairs, tmp_path / "m", init=tiny("bart")[0], settings=settings, budget=Budget(40))
    assert open_writer(tmp_path / "m").device.type == "cuda"
    assert outputs(translate(pairs, tmp_path / "m")) == [["c", "d", "e"]]
