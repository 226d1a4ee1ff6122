"""The words of a text in any alphabet, and its terms: the stems that carry its meaning."""

import unicodedata
from collections.abc import Callable
from functools import cache
from itertools import chain

import regex
import Stemmer

from gentool.text.hollow import hollow

with hollow("bm25s"):
    from bm25s import stopwords

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD = regex.compile(rf"[{UNSPACED}]\p{{M}}*|[[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED}]]+", regex.V1)
_UNSPACED_CHARACTER = regex.compile(f"[{UNSPACED}]")
_STOP_WORDS = {
    "en": (*stopwords.STOPWORDS_EN_PLUS, "n"),  # tokenised text splits off "n't"
    "de": stopwords.STOPWORDS_GERMAN,
    "fr": stopwords.STOPWORDS_FRENCH,
    "es": stopwords.STOPWORDS_SPANISH,
    "it": stopwords.STOPWORDS_ITALIAN,
    "pt": stopwords.STOPWORDS_PORTUGUESE,
    "nl": stopwords.STOPWORDS_DUTCH,
    "ru": stopwords.STOPWORDS_RUSSIAN,
}
_CHINESE_PARTICLES = "的了是在和也就都而及与着或这那之"
_MAX_REMEMBERED = 200_000
_LONGEST_REMEMBERED = 40


def words(text: str) -> list[str]:
    """Lower-cased runs of letters and digits. In scripts without spaces, each character."""
    return _WORD.findall(unicodedata.normalize("NFKC", text).lower())


def count_words(text: str) -> int:
    """As `wc -w` counts them or, in a script without spaces, the number of characters."""
    unspaced = 0 if text.isascii() else len(_UNSPACED_CHARACTER.findall(text))
    return max(len(text.split()), unspaced)


def terms(text: str, language: str = "en", stop_words: bool = True) -> list[str]:
    """The words' stems, in order. `language` is one that `guess_language` gives.

    With `stop_words`, words such as "the" are left out.
    """
    return list(chain.from_iterable(map(_analyser(language, stop_words), text.split())))


@cache
def _analyser(language: str, stop_words: bool) -> Callable[[str], list[str]]:
    left_out = {*_STOP_WORDS[language], *_CHINESE_PARTICLES} if stop_words else set()
    return _Stems(Stemmer.Stemmer(language, 0), left_out).__getitem__


class _Stems(dict[str, list[str]]):
    """The terms of each run of text between spaces, worked out when it is first met."""

    def __init__(self, stemmer: Stemmer.Stemmer, left_out: set[str]) -> None:
        self.stemmer, self.left_out = stemmer, left_out

    def __missing__(self, run: str) -> list[str]:
        stems = self.stemmer.stemWords([word for word in words(run) if word not in self.left_out])
        if len(self) >= _MAX_REMEMBERED:
            self.clear()
        if len(run) <= _LONGEST_REMEMBERED:
            self[run] = stems
        return stems
