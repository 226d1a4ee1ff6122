"""ROUGE's tokens. On ASCII they are rouge-score's, which would drop every other letter."""

import unicodedata
from functools import lru_cache

import regex
from nltk.stem.porter import PorterStemmer

# Scripts that are written without spaces count a character, with its marks, as a word.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD = regex.compile(
    rf"[[\p{{L}}\p{{N}}]--[{_UNSPACED}]][[\p{{L}}\p{{N}}\p{{M}}]--[{_UNSPACED}]]*"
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
