"""ROUGE's tokens. On ASCII they are rouge-score's, which would drop every other letter."""

import unicodedata
from functools import lru_cache

import regex

from gentool.text.hollow import hollow
from gentool.text.terms import UNSPACED

with hollow("nltk", "nltk.stem"):
    from nltk.stem.porter import PorterStemmer

# Scripts that are written without spaces count a character, with its marks, as a word.
_WORD = regex.compile(
    rf"[[\p{{L}}\p{{N}}]--[{UNSPACED}]][[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED}]]*"
    rf"|[\p{{L}}\p{{N}}]\p{{M}}*",
    regex.V1,
)
_ASCII_WORD = regex.compile("[a-z0-9]+")
_STEMMER = PorterStemmer()


def rouge_words(text: str) -> list[str]:
    """The text's words, without case or punctuation, and stemmed where they may be English."""
    if text.isascii():
        return list(map(_stem, _ASCII_WORD.findall(text.lower())))
    return list(map(_stem, _WORD.findall(unicodedata.normalize("NFC", text.casefold()))))


@lru_cache(maxsize=2**18)
def _stem(word: str) -> str:
    return _STEMMER.stem(word) if len(word) > 3 and word.isascii() else word
