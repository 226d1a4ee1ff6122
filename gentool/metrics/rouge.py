"""ROUGE, as rouge-score computes it with stemming, for any alphabet and on all cores."""

import signal
import weakref
from collections.abc import Sequence
from functools import cached_property, lru_cache
from multiprocessing import get_context
from multiprocessing.pool import Pool
from types import SimpleNamespace

from rapidfuzz.distance import LCSseq
from rouge_score.rouge_scorer import RougeScorer

from gentool.metrics.metric import MeanMetric, Pair
from gentool.metrics.rouge_words import rouge_words
from gentool.records import available_cores
from gentool.text.sentences import sentence_spans

_words = lru_cache(maxsize=256)(rouge_words)
_NGRAMS = ["rouge1", "rouge2", "rouge4"]
_NGRAM_SCORER = RougeScorer(_NGRAMS, tokenizer=SimpleNamespace(tokenize=_words))
_SUMMARY_SCORER = RougeScorer(["rougeLsum"], tokenizer=SimpleNamespace(tokenize=_words))
_PAIRS_PER_TASK = 50


class Rouge(MeanMetric):
    """F1, each kind against the reference that suits it best."""

    keys = (*_NGRAMS, "rougeL", "rougeLsum")
    signature = "case:lc|tok:unicode|stem:porter|measure:f1|refs:best"

    def __init__(self) -> None:
        self._processes = available_cores()

    def batch_scores(self, pairs: Sequence[Pair]) -> list[list[float]]:
        if len(pairs) <= 2 * _PAIRS_PER_TASK or self._processes == 1:
            return list(map(_best_scores, pairs))
        return self._workers.map(_best_scores, pairs, _PAIRS_PER_TASK)

    @cached_property
    def _workers(self) -> Pool:
        # Forked, since a new process would take long to import rouge-score. Ctrl-C is the parent's.
        pool = get_context("fork").Pool(
            self._processes, signal.signal, (signal.SIGINT, signal.SIG_IGN)
        )
        weakref.finalize(self, pool.terminate)
        return pool


def _best_scores(pair: Pair) -> list[float]:
    output, references = pair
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
