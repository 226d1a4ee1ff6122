"""Numbers in English text, in digits or in words."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from gentool.text.tokens import Tokens, tokenize

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 10 * tens for tens, word in enumerate(_TENS.split(), start=2)
}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_GROUPS = {"pair": 2, "couple": 2, "brace": 2, "trio": 3, "quartet": 4}  # "a pair of"
_IMPLIED = {"a": 1, "an": 1, "one": 1, "no": 0}
_OPENERS = _WORDS.keys() | _IMPLIED.keys()


class Number(NamedTuple):
    """Tokens `first` up to `stop`. Equal numbers have equal values, however they are written."""

    first: int
    stop: int
    value: str
    implied: bool = False
    """The word counts only in some places, as in "a steal", "no fouls" and "one of them"."""


def find_numbers(tokens: Tokens) -> Iterator[Number]:
    stop = 0
    for first, word in enumerate(tokens.words):
        if first >= stop and (word[0].isdecimal() or word in _OPENERS):
            read = _in_digits if word[0].isdecimal() else _in_words
            number = read(tokens, first)
            stop = number.stop
            yield number


@lru_cache(maxsize=16_384)
def numbers_in(value: str) -> tuple[str, ...]:
    """The numbers of a cell's value: "£20-25" has 20 and 25."""
    return tuple(number.value for number in find_numbers(tokenize(value)) if not number.implied)


def _in_digits(tokens: Tokens, first: int) -> Number:
    value = tokens.words[first]
    start = tokens.spans[first][0]
    if tokens.text[max(start - 2, 0) : start].lstrip(" (") in ("-", "−"):  # but not in "7-11"
        return Number(first - 1, first + 1, f"-{value}")
    return Number(first, first + 1, value)


def _in_words(tokens: Tokens, first: int) -> Number:
    words = tokens.words[first : first + 24]
    match words:
        case ["a", group, "of", *_] if group in _GROUPS:
            return Number(first, first + 2, str(_GROUPS[group]))
        case ["a", scale, *_] if scale in _SCALES:
            words[0] = "one"
    value, length = _spelled(words)
    if length <= 1 and words[0] in _IMPLIED:
        return Number(first, first + 1, str(_IMPLIED[words[0]]), implied=True)
    return Number(first, first + length, str(value))


def _spelled(words: list[str]) -> tuple[int, int]:
    """The value and length of the number that opens `words`: "two hundred and forty-one"."""
    thousands = rest = length = 0
    room = 100  # what the next word must stay under: "twenty one" is a number, "two one" is two
    for place, word in enumerate(words):
        if _WORDS.get(word, room) < room and (_WORDS[word] or not place):
            rest += _WORDS[word]
            room = 10 if _WORDS[word] >= 20 else 0
        elif word in _SCALES and rest:
            rest *= _SCALES[word]
            room = 100 if _SCALES[word] >= 100 else 0
            if _SCALES[word] >= 1000:
                thousands, rest = thousands + rest, 0
        elif place == length and (word, room) in (("-", 10), ("and", 100)):
            continue
        else:
            break
        length = place + 1
    return thousands + rest, length
