import random

import pytest
from rouge_score.rouge_scorer import RougeScorer

from gentool.commands.summarize_extract import summarize_extract
from gentool.summarize.document import Document
from gentool.summarize.oracle import oracle
from gentool.summarize.selection import Limit

SCORER = RougeScorer(["rouge1", "rouge2"], use_stemmer=True)


def greedy(sentences, references, most):
    chosen, reached = [], 0
    for _ in range(most):
        before = chosen
        for index in range(len(sentences)):
            tried = sorted({*before, index})
            scores = SCORER.score_multi(references, " ".join(sentences[n] for n in tried))
            if (total := scores["rouge1"].fmeasure + scores["rouge2"].fmeasure) > reached:
                chosen, reached = tried, total
    return chosen


def test_labels_equal_a_greedy_loop_over_rouge_score():
    rng = random.Random(0)

    def sentence(longest):
        words = ["cats", "cat", "running", "runs", "the", "dog", "barks", "loudly"]
        return " ".join(rng.choices(words, k=rng.randint(1, longest))) + " ."

    for _ in range(150):
        document = Document(["\n\n".join(sentence(5) for _ in range(6))])
        references = [sentence(14) for _ in range(rng.randint(1, 2))]
        chosen = oracle(document, references, Limit(sentences=4)).chosen
        assert chosen == greedy(document.sentences, references, 4)


def test_scores_and_precisions_as_worked_by_hand():
    found = oracle(Document(["Red red fox ran. Blue sky."]), ["red fox"], Limit())
    assert found.chosen == [0]
    assert found.scores == pytest.approx([(2 / 3 + 1 / 2) / 2, 0])
    assert found.precisions == [0.5, 0]


def test_the_command_takes_any_alphabet_and_keeps_to_a_number_of_words():
    text = "Шёл дождь. Мост закрыли на ремонт до весны. Мост закрыли."
    records = [{"text": text, "target": "Мост закрыли на ремонт"}]
    (free,), (short,) = (summarize_extract(records, method="oracle", words=n) for n in (None, 3))
    assert (free["output"], short["output"]) == (
        "Мост закрыли на ремонт до весны.",
        "Мост закрыли.",
    )
