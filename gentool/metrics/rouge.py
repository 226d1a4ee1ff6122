"""ROUGE, as rouge-score computes it with stemming, for any alphabet."""

from collections.abc import Sequence
from functools import lru_cache
from types import SimpleNamespace

from rapidfuzz.distance import LCSseq

from gentool.metrics.metric import MeanMetric
from gentool.metrics.rouge_words import rouge_words
from gentool.text.hollow import hollow
from gentool.text.sentences import sentence_spans

# Given a tokeniser and one reference at a time, it uses neither numpy nor nltk.
with hollow("rouge_score", "numpy", "nltk", "nltk.stem"):
    from rouge_score.rouge_scorer import RougeScorer

_words = lru_cache(maxsize=256)(rouge_words)
_NGRAMS = ["rouge1", "rouge2", "rouge4"]
_NGRAM_SCORER = RougeScorer(_NGRAMS, tokenizer=SimpleNamespace(tokenize=_words))
_SUMMARY_SCORER = RougeScorer(["rougeLsum"], tokenizer=SimpleNamespace(tokenize=_words))


class Rouge(MeanMetric):
    """F1, each kind against the reference that suits it best."""

    keys = (*_NGRAMS, "rougeL", "rougeLsum")
    signature = "case:lc|tok:unicode|stem:porter|measure:f1|refs:best"

    def scores(self, output: str, references: Sequence[str]) -> list[float]:
        return [*map(max, zip(*(_scores(output, text) for text in references), strict=True))]


def _scores(output: str, reference: str) -> list[float]:
    ngrams = _NGRAM_SCORER.score(reference, output)
    # rapidfuzz finds the same length as rouge-score, without a table in Python.
    common = LCSseq.similarity(_words(output), _words(reference))
    whole = 2 * common / max(len(_words(output)) + len(_words(reference)), 1)
    output, reference = _sentence_a_line(output), _sentence_a_line(reference)
    by_sentence = whole
    if "\n" in output or "\n" in reference:
        by_sentence = _SUMMARY_SCORER.score(reference, output)["rougeLsum"].fmeasure
    return [*(ngrams[key].fmeasure for key in _NGRAMS), whole, by_sentence]


def _sentence_a_line(text: str) -> str:
    """A text of several lines is taken to be split already, as rouge-score takes it."""
    text = text.strip()
    return text if "\n" in text else "\n".join(text[a:b] for a, b in sentence_spans(text))
