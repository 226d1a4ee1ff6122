from itertools import zip_longest
from math import exp, log2, sqrt

import pytest
from pytest import approx
from sacrebleu import BLEU, CHRF

from gentool.commands.score import score
from gentool.metrics.coco import coco_words


def scored(metric, *pairs, **options):
    records = [{"output": output, "target": target} for output, target in pairs]
    return score(records, [metric], **options)[metric.replace("-", "_")]


def test_bleu():
    precisions = 4 / 5 * 3 / 4 * 2 / 3 * 1 / 2
    expected = 100 * exp(1 - 6 / 5) * precisions**0.25
    assert scored("bleu", ("a b c d x", "a b c d e f")) == approx(expected, abs=0.005)


@pytest.mark.parametrize("lowercase", [False, True])
@pytest.mark.parametrize("tokenize", ["13a", "char", "none"])
def test_streaming_equals_sacrebleus_corpus_scores(lowercase, tokenize):
    outputs = ["The Mill is a pub.", "Zed", "It is by the river, in town."]
    targets = [
        ["the mill is a pub.", "The Mill is an old pub.", "A pub."],
        ["Zed is a very good place to eat."],
        ["It is by the river.", "In town, by the river."],
    ]
    records = [{"output": o, "target": t} for o, t in zip(outputs, targets, strict=True)]
    scores = score(records, ["bleu", "chrf"], lowercase=lowercase, tokenize=tokenize)
    peers = {"bleu": BLEU(lowercase, tokenize=tokenize), "chrf": CHRF(lowercase=lowercase)}
    for name, peer in peers.items():
        assert scores[name] == round(peer.corpus_score(outputs, [*zip_longest(*targets)]).score, 2)
        assert scores["signatures"][name] == str(peer.get_signature())


def test_nist_weighs_each_match_by_its_information():
    # Of 4 reference words, a is 2 and b is 1; one of the two a's is followed by b.
    unigrams, bigrams = (log2(4 / 2) + log2(4 / 1)) / 2, log2(2 / 1) / 1
    assert scored("nist", ("A b", ["a b", "a c"])) == unigrams + bigrams


def test_nist_clips_repeats_and_halves_an_output_of_two_thirds_the_length():
    assert scored("nist", ("a a", "a b c")) == approx(log2(3) / 2 * 0.5, abs=5e-5)


def test_coco_rouge_takes_precision_and_recall_from_different_references():
    precision, recall = 3 / 4, 2 / 2
    expected = 100 * 2.44 * precision * recall / (recall + 1.44 * precision)
    pair = ("A b, c d.", ["a x b x c x", "a d"])
    assert scored("coco-rouge", pair) == approx(expected, abs=0.005)


def test_cider():
    # "the" is in both records' references, so it weighs nothing; all other n-grams weigh log 2.
    first = (1 / sqrt(2) + 1 / sqrt(2)) / 4 * exp(-1 / 72)
    second = (1 + 1) / 4
    pairs = ("the pub", "the pub sign"), ("the inn", "the inn")
    assert scored("cider", *pairs) == approx(10 * (first + second) / 2, abs=5e-5)


def test_coco_words_follow_the_penn_treebank():
    assert coco_words("It's 'Café Zoë'; it isn’t family-friendly - £20-25, or $9.50.") == [
        *("it", "'s", "café", "zoë", "it", "is", "n't", "family-friendly"),
        *("£", "20-25", "or", "$", "9.50"),
    ]
