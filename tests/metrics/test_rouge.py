import random

import pytest
from rouge_score.rouge_scorer import RougeScorer

from gentool.commands.score import score, score_each
from gentool.metrics.rouge_words import rouge_words

KEYS = ["rouge1", "rouge2", "rouge4", "rougeL", "rougeLsum"]
WORDS = "The cats cat's running ran was 3.5 x_y co-op dying skies".split()  # noqa: SIM905


@pytest.mark.parametrize("cores", ["1", "2"])
def test_ascii_scores_equal_rouge_scores_own(cores, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", cores)
    draw = random.Random(0)

    def text():
        lines = range(draw.randint(1, 3))
        return "\n".join(" ".join(draw.choices(WORDS, k=draw.randint(1, 9))) for _ in lines)

    records = [{"output": text(), "target": [text(), text()]} for _ in range(150)]
    peer = RougeScorer(KEYS, use_stemmer=True)
    expected = [peer.score_multi(record["target"], record["output"]) for record in records]
    summary, each = score(records, ["rouge"]), list(score_each(records, ["rouge"]))
    for key in KEYS:
        values = [100 * scores[key].fmeasure for scores in expected]
        assert [record[key] for record in each] == pytest.approx(values, abs=0.0051)
        assert summary[key] == pytest.approx(sum(values) / len(values), abs=0.0051)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Müller’s STRASSE, Straße", ["müller", "s", "strass", "strass"]),
        ("Mu\u0308ller", ["müller"]),
        ("Кошка спит.", ["кошка", "спит"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("猫がGPU寝る。", ["猫", "が", "gpu", "寝", "る"]),
        ("running ☀️ cats", ["run", "cat"]),
    ],
)
def test_every_alphabet_has_words(text, words):
    assert rouge_words(text) == words


def test_sentences_are_found_for_rouge_lsum():
    record = {
        "output": "Dogs bark loudly. Cats sleep late.",
        "target": "Cats sleep late.\nDogs bark loudly.",
    }
    scores = score([record], ["rouge"])
    assert (scores["rougeL"], scores["rougeLsum"]) == (50, 100)
