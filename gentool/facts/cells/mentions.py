"""A text as the network sees it: words, with each name and number reduced to its kind."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from gentool.records import Table
from gentool.text.names import Roster
from gentool.text.numbers import find_numbers
from gentool.text.phrases import PhraseIndex, longest_first
from gentool.text.tokens import Tokens, words_of

UNKNOWN, NUMBER, SHORT_NAME, LONG_NAME, PHRASE = KINDS = [
    "<?>",
    "<number>",
    "<name>",
    "<names>",
    "<phrase>",
]


class Mention(NamedTuple):
    """A possible value. A name is also a possible entity."""

    place: int
    """In the passage's `words`."""
    value: str
    start: int
    end: int


class Passage(NamedTuple):
    words: list[str]
    values: list[Mention]
    names: list[Mention]


@dataclass(frozen=True)
class Lexicon:
    """What the reader has learned about words."""

    words: list[str]
    """Those that are no part of a name."""
    phrases: list[str]
    """Values that texts state, and that capitals would not reveal, such as "test pilot"."""
    counted: list[str]
    """Words that follow numbers, less any plural s. "a steal" is a count, and "a fine game" not."""
    nicknames: dict[str, list[str]]
    idioms: list[list[str]]
    """Phrases whose number never varies, and so claims nothing: "three-point line"."""

    @cached_property
    def ids(self) -> dict[str, int]:
        return {word: index for index, word in enumerate((*KINDS, *self.words))}

    @cached_property
    def _counted(self) -> frozenset[str]:
        return frozenset(self.counted)

    @cached_property
    def _phrases(self) -> PhraseIndex[str]:
        return PhraseIndex((words_of(phrase), phrase) for phrase in self.phrases)

    def passage(self, tokens: Tokens, entities: Sequence[str]) -> Passage:
        """Two texts that differ only in their numbers give the same `words`."""
        passage = Passage([], [], [])
        done = 0
        for first, stop, (kind, value) in longest_first(self._candidates(tokens, entities)):
            passage.words.extend(tokens.words[done:first])
            span = tokens.spans[first][0], tokens.spans[stop - 1][1]
            passage.values.append(Mention(len(passage.words), value, *span))
            if kind in (SHORT_NAME, LONG_NAME):
                passage.names.append(passage.values[-1])
            passage.words.append(kind)
            done = stop
        passage.words.extend(tokens.words[done:])
        return passage

    def _candidates(
        self, tokens: Tokens, entities: Sequence[str]
    ) -> Iterator[tuple[int, int, tuple[str, str]]]:
        roster = Roster(entities, self.nicknames, lenient=True)
        for first, stop, known in roster.find(tokens, self.ids):
            kind = SHORT_NAME if stop - first == 1 else LONG_NAME
            yield first, stop, (kind, known or tokens.surface(first, stop))
        for first, stop, value, implied in find_numbers(tokens):
            if not implied or tokens.words[first] == "one":
                yield first, stop, (NUMBER, value)
            elif counted_word(tokens, stop) in self._counted:
                yield first, stop, (tokens.words[first], value)
        for first, stop, phrase in self._phrases.find(tokens.words):
            yield first, stop, (PHRASE, phrase)


def counted_word(tokens: Tokens, place: int) -> str:
    return "".join(tokens.words[place : place + 1]).removesuffix("s")


def entities_of(table: Table) -> list[str]:
    return list(dict.fromkeys(cell.entity for cell in table if cell.entity is not None))
