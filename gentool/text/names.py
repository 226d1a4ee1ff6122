"""Names in English text, found by their capitals, and whom they stand for."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from rapidfuzz import fuzz

from gentool.text.english import ARTICLES, FUNCTION_WORDS, SENTENCE_ENDS
from gentool.text.phrases import Phrase, PhraseIndex, longest_first
from gentool.text.tokens import Tokens, words_of

MIN_LIKENESS = 88
"""Of a misspelt name to the true one, out of 100: a letter or two in a full name."""


class Name(NamedTuple):
    """Tokens `first` up to `stop`, and the known name that they stand for, if any."""

    first: int
    stop: int
    known: str | None


class Roster:
    """Known names. A text may shorten one to any of its words, its initials or a nickname.

    A `lenient` roster forgives misspellings, and takes "Toronto" for the known "Raptors"
    in a text that has "Toronto Raptors".
    """

    def __init__(
        self, names: Iterable[str], nicknames: Mapping[str, Sequence[str]], *, lenient: bool = False
    ) -> None:
        self._lenient = lenient
        self._parts = {name: parts for name in names if (parts := _parts(words_of(name)))}
        self._whole = PhraseIndex((words_of(name), name) for name in self._parts)
        self._bearers: dict[str, list[str]] = {}
        for name, parts in self._parts.items():
            for word in dict.fromkeys((*parts, *nicknames.get(name, ()))):
                self._bearers.setdefault(word, []).append(name)

    def find(self, tokens: Tokens, ordinary: Container[str] = FUNCTION_WORDS) -> list[Name]:
        """Every name, known or not. A capital does not make one of an `ordinary` word."""
        found: list[Name] = []
        adopted: dict[Phrase, list[str]] = {}
        for name in self._spot(tokens, ordinary):
            before = found[-1] if found else None
            if name.known and before and not before.known and before.stop == name.first:
                words = _parts(tokens.words[before.first : before.stop])
                bearers = self._bearers_of(words)
                if name.known in bearers or (self._lenient and not bearers):
                    adopted.setdefault(words, []).append(name.known)
                    name = name._replace(first=found.pop().first)
            found.append(name)

        last_named: dict[str | None, int] = {}
        for index, (first, stop, known) in enumerate(found):
            if known is None:
                words = _parts(tokens.words[first:stop])
                bearers = self._bearers_of(words) or adopted.get(words, [])
                known = max(bearers, key=lambda bearer: last_named.get(bearer, -1), default=None)
                found[index] = Name(first, stop, known)
            last_named[known] = first
        return found

    def _spot(self, tokens: Tokens, ordinary: Container[str]) -> list[Name]:
        """Known names in full and, between them, runs of words that may be names."""
        caseless = tokens.text.islower() or tokens.text.isupper()
        whole = [
            Name(first, stop, name)
            for first, stop, name in longest_first(self._whole.find(tokens.words))
            if stop - first > 1 or caseless or not _lacks_capital(tokens.surface(first, stop), name)
        ]
        taken = {place for name in whole for place in range(name.first, name.stop)}
        places = [
            place
            for place in range(len(tokens.words))
            if place not in taken and self._may_name(tokens, place, ordinary, caseless)
        ]
        runs = [Name(first, stop, None) for first, stop in _runs(tokens, places)]
        return sorted(whole + runs, key=lambda name: name.first)

    def _may_name(
        self, tokens: Tokens, place: int, ordinary: Container[str], caseless: bool
    ) -> bool:
        word = tokens.words[place]
        start, end = tokens.spans[place]
        if word in self._bearers and word not in FUNCTION_WORDS:
            # The two tokens of "76ers" are a name only together.
            if word.isdecimal():
                return tokens.text[end : end + 1].isalpha()
            return caseless or not tokens.text[start].islower() or _follows_digit(tokens, start)
        return (
            tokens.text[start].isupper()
            and word[0].isalpha()
            and not caseless
            and word not in ordinary
            and not _follows_digit(tokens, start)
        )

    def _bearers_of(self, words: Phrase) -> list[str]:
        """Who may be meant, those whose names end in these words first."""
        bearers = [
            name
            for name in self._bearers.get(words[0], ())
            if all(name in self._bearers.get(word, ()) for word in words[1:])
        ]
        bearers = bearers or [
            name
            for name, parts in self._parts.items()
            if _shortens(words, parts) or (self._lenient and _misspells(words, parts))
        ]
        return sorted(bearers, key=lambda name: self._parts[name][-1] != words[-1])


def is_surely_a_name(tokens: Tokens, name: Name) -> bool:
    """Any word that opens a sentence has a capital. Alone, it is a name in "Zizzi is a pub"."""
    opens = name.first == 0 or tokens.words[name.first - 1] in SENTENCE_ENDS | {'"', "“", ":"}
    if name.known or not opens or name.stop - name.first > 1:
        return True
    match tokens.words[name.stop : name.stop + 2]:
        case ["is" | "was", article]:
            return article in ARTICLES
    return False


def _parts(words: Sequence[str]) -> Phrase:
    return tuple(word for word in words if word[0].isalnum())


def _lacks_capital(said: str, name: str) -> bool:
    """As "heat" does, and so is not the Heat."""
    return said.islower() and not name.islower()


def _follows_digit(tokens: Tokens, start: int) -> bool:
    return tokens.text[start - 1 : start].isdecimal()


def _runs(tokens: Tokens, places: list[int]) -> Iterator[tuple[int, int]]:
    """Neighbouring words as one (first, stop): "J.J. Redick", "Karl-Anthony", "O'Quinn"."""
    opening = 0
    for index, place in enumerate(places):
        if index + 1 == len(places) or not _joined(tokens, place, places[index + 1]):
            yield places[opening], place + 1
            opening = index + 1


def _joined(tokens: Tokens, left: int, right: int) -> bool:
    if right - left > 2:
        return False
    between = tokens.text[tokens.spans[left][1] : tokens.spans[right][0]]
    is_initial = len(tokens.words[left]) == 1 and between.strip() == "."
    return is_initial or between in ("", " ", "-", "'", "’")


def _shortens(said: Phrase, name: Phrase) -> bool:
    """As "KD" does "Kevin Durant", and "Lou Williams" or "L. Williams" does "Louis Williams"."""
    if len(said) == 1 or len(name) == 1:
        return len(said[0]) == len(name) > 1 and said[0] == "".join(word[0] for word in name)
    if said[-1] != name[-1]:
        return False
    short, long = sorted(("".join(said[:-1]), "".join(name[:-1])), key=len)
    return long.startswith(short)


def _misspells(said: Phrase, name: Phrase) -> bool:
    return len(said) > 1 and fuzz.ratio("".join(said), "".join(name)) >= MIN_LIKENESS
