"""Words and marks, with their places in the text."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # kana and Han, where a character is a token
_LETTER = rf"(?:[^\W\d_{_UNSPACED}]|[\u0300-\u036f\u0900-\u0963])"  # with combining marks
_TOKEN = re.compile(
    rf"""
      \d+(?:[.,]\d+)*                             # 1,200.50
    | {_LETTER}+(?:(?<=[nN])['’][tT]\b)?          # a word; "isn't" stays whole
    | (?<=\w)['’](?:s|re|ll|ve|d|m)\b             # 's
    | -{{2,}} | `` | ''
    | \S
    """,
    re.VERBOSE,
)
_NUMBER = re.compile(r"(\d+|\d{1,3}(,\d{3})+)(\.\d+)?")


class Tokens(NamedTuple):
    """`words[i]` is the folded form of `text[spans[i][0]:spans[i][1]]`."""

    text: str
    words: list[str]
    spans: list[tuple[int, int]]

    def surface(self, first: int, stop: int) -> str:
        """The text of tokens `first` up to `stop`, as written."""
        return self.text[self.spans[first][0] : self.spans[stop - 1][1]]


def tokenize(text: str) -> Tokens:
    spans = [match.span() for match in _TOKEN.finditer(text)]
    return Tokens(text, [fold(text[start:end]) for start, end in spans], spans)


@lru_cache(maxsize=65_536)
def fold(word: str) -> str:
    """A word without its case, accents or curly apostrophe; 1,200.50 as 1200.5."""
    if _NUMBER.fullmatch(word):
        digits = word.replace(",", "")
        return digits.rstrip("0").removesuffix(".") if "." in digits else digits
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word))
    return unicodedata.normalize("NFC", bare or word).lower().replace("’", "'")


@lru_cache(maxsize=16_384)
def words_of(value: str) -> tuple[str, ...]:
    """The folded words of a short string that is likely to come again, such as a value."""
    return tuple(tokenize(value).words)
