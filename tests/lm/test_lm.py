import json
from collections import Counter

import pytest
import torch

from gentool.commands.sample import sample
from gentool.commands.train_lm import train_lm
from gentool.commands.translate import translate
from gentool.lm.model import LanguageModel
from gentool.lm.training import Settings
from gentool.records import GentoolError, OnError
from gentool.storage import open_model
from gentool.text.pieces import END, START
from gentool.training.budget import Budget
from gentool.training.sequences import windows

CAT, DOG = "The cat sleeps on the mat.", "A dog runs after a ball."
TEXTS = [{"text": CAT}] * 150 + [{"target": [DOG]}] * 50 + [{"text": " "}]
SMALL = Settings(width=32, layers=2, context=32, batch_tokens=4096, learning_rate=0.02, dropout=0)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("lm") / "model"
    train_lm(TEXTS, path, settings=SMALL, budget=Budget(steps=90))
    return path


def outputs(results):
    return [result["output"] for result in results]


def test_texts_come_about_as_often_as_in_training(model):
    counts = Counter(outputs(sample([{}], model, count=400)))
    assert counts[CAT] / 400 == pytest.approx(0.75, abs=0.1)
    assert counts[DOG] / 400 == pytest.approx(0.25, abs=0.1)


def test_a_text_is_continued_and_a_prefix_is_kept(model):
    records = [{"text": "A dog"}, {"prefix": "A dog"}, {"text": "The cat", "prefix": " sleeps"}, {}]
    found = outputs(sample(records, model, top_k=1))
    assert found == [" runs after a ball.", DOG, " sleeps on the mat.", CAT]


def test_scores_are_those_of_the_network_that_was_trained(model):
    network = LanguageModel.load(open_model(model, "lm")).eval()
    records = [{"text": "The cat sleeps on"}, {}, {"text": "Zebras, 猫"}]
    for each in sample(records, model, count=2, top_k=2, temperature=100, max_length=1):
        prompt = network.pieces.encode(each.get("text", ""))
        said = network.pieces.spell(("" if prompt else " ") + each["output"])
        logs = network(torch.tensor([[START, *prompt, *said, END]]))[0, len(prompt) :]
        if len(said) == 1:  # or else the text could be spelled in other ways
            assert each["score"] == pytest.approx(logs.sum().item(), abs=1e-3)
    (scored,) = translate(
        [{"text": "A dog", "target": " runs after a ball."}], model, score_target=True
    )
    assert 1 <= scored["perplexity"] < 1.1


def test_a_seed_repeats_in_any_order_and_ids_tell_equal_records_apart(model):
    records = [{"id": number, "text": "A"} for number in range(30)]
    drawn = outputs(sample(records, model, temperature=3))
    assert outputs(sample(records[::-1], model, temperature=3)) == drawn[::-1]
    assert outputs(sample(records[:1], model, temperature=3, count=4))[0] == drawn[0]
    assert outputs(sample(records, model, temperature=3, seed=1)) != drawn
    assert len(set(drawn)) > 20


def test_lengths_and_bad_records(model):
    records = [{"id": 1}, {"id": 2, "text": 5}, {"id": 3, "text": "The cat " * 99}]
    short, bad, long = sample(records, model, max_length=2, top_k=1, on_error=OnError(keep=True))
    assert CAT.startswith(short["output"]) and short["truncated"] and long["truncated"]
    assert "'text' is not text" in bad["error"]
    (longer,) = sample([{}], model, top_k=1, min_length=25, block_ngrams=2)
    assert longer["output"].startswith(CAT) and len(longer["output"]) > len(CAT)


def test_init_goes_on_from_a_model(model, tmp_path):
    settings, text = Settings(learning_rate=0.02, dropout=0), "A cat runs."
    train_lm([{"text": text}], tmp_path / "m", init=model, settings=settings, budget=Budget(40))
    assert outputs(sample([{}], tmp_path / "m", temperature=0)) == [text]


def test_a_corpus_of_empty_texts_is_refused(tmp_path):
    with pytest.raises(GentoolError, match="empty"):
        train_lm([{"text": ""}], tmp_path / "m")


def test_windows_predict_every_token_of_a_long_text_once():
    found = [(example["target"] - 1).tolist() for (example,), *_ in windows(range(8), 3)]
    assert found == [[0, 1, 2, 3], [3, 4, 5, 6], [6, 7]]


def test_the_command_writes_from_nothing_and_answers_an_open_pipe(
    model, gentool, start_gentool, tmp_path
):
    process = start_gentool("sample", "--model", model, "--top-k", 1)
    print(json.dumps({"text": "A dog"}), file=process.stdin, flush=True)
    assert json.loads(process.stdout.readline())["output"] == " runs after a ball."
    out = tmp_path / "samples.txt"
    gentool(
        "sample",
        "--model",
        model,
        "--count",
        3,
        "--top-p",
        0.5,
        "--format",
        "text",
        "--output",
        out,
    )
    assert out.read_text().splitlines() == [CAT] * 3


@pytest.mark.gpu
def test_on_a_gpu(tmp_path):
    train_lm(TEXTS, tmp_path / "m", settings=SMALL, budget=Budget(steps=90))
    assert torch.cuda.max_memory_allocated() > 0
    assert set(outputs(sample([{}], tmp_path / "m", count=60, top_p=0.9))) == {CAT, DOG}
