import random
from dataclasses import replace

import numpy as np
import pytest
import torch

from gentool.commands.summarize_extract import summarize_extract
from gentool.commands.train_extractor import train_extractor
from gentool.records import GentoolError
from gentool.storage import open_model
from gentool.summarize.bayes import SMOOTHING, WORDS_COUNTED, Bayes
from gentool.summarize.document import Document
from gentool.summarize.extractor import Extractor
from gentool.summarize.oracle import Oracle
from gentool.summarize.windows import join, windows
from gentool.training.budget import Budget

WORDS = "apple river stone cloud tiger lamp chair bread horse glass paper music".split()  # noqa: SIM905
KINDS = {
    "bayes": {"arch": "bayes"},
    "scratch": {"width": 32, "budget": Budget(steps=150)},
    "pretrained": {
        "width": 32,
        "encoder": "sentence-transformers/all-MiniLM-L6-v2",
        "budget": Budget(steps=100),
    },
}


def story(seed, size=4, place=None):
    """Only the word "verdict" marks the summary: neither position nor centrality does."""
    rng = random.Random(seed)
    sentences = [" ".join(rng.sample(WORDS, 3)).capitalize() + "." for _ in range(size)]
    place = rng.randrange(size) if place is None else place
    sentences[place] = f"Verdict {' '.join(rng.sample(WORDS, 2))}."
    return {"text": " ".join(sentences), "target": sentences[place]}


def train(folder, **options):
    train_extractor([{"text": "", "target": "None."}, *map(story, range(200))], folder, **options)
    return folder


def right_answers(model):
    results = summarize_extract(map(story, range(1000, 1030)), model=model, sentences=1)
    return sum(record["output"] == record["target"] for record in results)


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("extractors")
    return {kind: train(folder / kind, **options) for kind, options in KINDS.items()}


@pytest.mark.parametrize("kind", KINDS)
def test_a_model_learns_what_no_heuristic_knows(models, kind):
    assert right_answers(models[kind]) >= 27 > 15 > right_answers(None)
    record = open_model(models[kind], "extractor").config["training"]
    assert (record["texts"], record["skipped"]) == (200, 1)


@pytest.mark.parametrize("kind", KINDS)
def test_odd_texts_in_mid_stream(models, kind):
    texts = ["", "...", "One.", "word " * 390 + ".", "\ud800 好。", ["A cat.", "A dog."], "One."]
    results = list(summarize_extract(({"text": text} for text in texts), model=models[kind]))
    assert [len(record["sentences"]) for record in results] == [0, 0, 1, 1, 1, 2, 1]


def test_ten_thousand_words_are_read_to_the_last(models):
    extractor = Extractor.load(open_model(models["scratch"], "extractor"))
    plain = "Apple river stone. " * 3400
    before, after = (
        extractor(Document([f"{plain}{word} lamp chair."])) for word in ("Tiger", "Verdict")
    )
    assert len(after) == 3401 and min(after) > 0
    assert after[-1] > before[-1] + 0.1


def test_a_long_sentence_is_read_to_its_end(models):
    extractor = Extractor.load(open_model(models["scratch"], "extractor"))
    narrow = replace(extractor, size=replace(extractor.size, row_tokens=4, window_rows=2))
    sentence = " ".join(WORDS)
    read = join(list(narrow.windows(Document([sentence]))))
    assert read["lengths"].max() == 5 and read["sizes"].max() == 2
    assert extractor.vocabulary.pieces.decode(read["tokens"][:, 0].tolist()) == sentence


def test_a_window_scores_the_same_alone_and_in_a_batch(models):
    extractor = Extractor.load(open_model(models["scratch"], "extractor"))
    texts = ["Apple.", story(1, size=100)["text"], "Lamp chair " * 150]
    batch = [window for text in texts for window in extractor.windows(Document([text]))]
    alone = torch.cat([extractor.network(window) for window in batch])
    torch.testing.assert_close(extractor.network(join(batch)), alone, atol=1e-4, rtol=1e-4)


def test_token_cues_count_over_the_whole_document():
    first, second = windows(Document(["Aa bb. Cc dd."]), [[[7, 8, 7]], [[9, 7]]], most_rows=1)
    # Levels 0, 1 and 3 stand for the counts 0, 1 and 2.
    assert first["tokens"].tolist() == [[7, 3, 0, 0], [8, 1, 0, 0], [7, 3, 0, 0]]
    assert second["tokens"].tolist() == [[9, 1, 1, 0], [7, 3, 0, 1]]


def test_bayes_as_worked_by_hand():
    document = Document(["Cat cat. Cat dog dog. Dog."])
    bayes = Bayes.learn([(document, Oracle([0], [], []))])
    cat = np.log((2 / 3 + SMOOTHING / 8) / (1 / 5 + SMOOTHING / 8))
    assert (bayes.prior, bayes.terms["cat"]) == pytest.approx((np.log(2 / 3), cat))
    bayes.cues[:] = 0
    odds = 2 / 3 * np.exp(WORDS_COUNTED * cat)
    assert bayes.probabilities(Document(["Cat " * 9])) == pytest.approx([odds / (1 + odds)])


def test_one_seed_gives_one_model(tmp_path):
    options = {"width": 8, "budget": Budget(steps=2), "valid": [story(0)]}
    first, again, other = (
        open_model(train(tmp_path / name, seed=seed, **options), None).fingerprint
        for name, seed in (("first", 1), ("again", 1), ("other", 2))
    )
    assert first == again != other


@pytest.mark.parametrize(
    ("records", "options", "advice"),
    [
        ([{"text": "Cats.", "target": "Dogs."}], {"arch": "bayes"}, "nothing to learn"),
        ([{"text": "Cats."}], {}, "no 'target'"),
        ([story(0)], {"arch": "bayes", "encoder": "bert"}, "no encoder"),
        ([story(0)], {"arch": "bayes", "budget": Budget(steps=5)}, "one pass"),
        ([story(0)], {"width": 30}, "multiple of 8"),
    ],
)
def test_refusals(tmp_path, records, options, advice):
    with pytest.raises(GentoolError, match=advice):
        train_extractor(records, tmp_path / "model", **options)
    assert not (tmp_path / "model").exists()


def test_from_a_shell(gentool, tmp_path):
    stories, model = list(map(story, range(100))), tmp_path / "model"
    teed = gentool("train", "extractor", "--arch", "bayes", "--out", model, "--tee", stdin=stories)
    result = gentool("summarize-extract", "--model", model, "--sentences", 1, stdin=teed.stdout)
    assert sum(record["output"] == record["target"] for record in result.records) >= 90


@pytest.mark.gpu
@pytest.mark.parametrize("kind", ["scratch", "pretrained"])
def test_on_a_gpu(tmp_path, kind):
    model = train(tmp_path / kind, **KINDS[kind])
    assert Extractor.load(open_model(model, "extractor")).network.output.weight.is_cuda
    assert right_answers(model) >= 27
