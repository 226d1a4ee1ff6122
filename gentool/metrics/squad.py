"""SQuAD's exact match and F1, as its official scripts compute them."""

import re
import string
from collections import Counter
from collections.abc import Sequence

from gentool.metrics.metric import MeanMetric

_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)
_ARTICLE = re.compile(r"\b(?:a|an|the)\b")


class Squad(MeanMetric):
    keys = ("exact_match", "f1")
    signature = "case:lc|punctuation:no|articles:no|refs:best"
    decimals = 4
    takes_blank_target = True

    def scores(self, output: str, references: Sequence[str]) -> list[float]:
        words = _words(output)
        answers = [answer for answer in map(_words, references) if answer] or [[]]
        return [words in answers, max(_f1(words, answer) for answer in answers)]


def _words(text: str) -> list[str]:
    return _ARTICLE.sub(" ", text.lower().translate(_NO_PUNCTUATION)).split()


def _f1(words: list[str], answer: list[str]) -> float:
    if not words or not answer:
        return words == answer
    return 2 * (Counter(words) & Counter(answer)).total() / (len(words) + len(answer))
