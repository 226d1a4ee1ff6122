"""What a flat reader knows of its domain, and a text as it sees one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from gentool.records.table import Table
from gentool.text.english import ARTICLES, YES_OR_NO
from gentool.text.phrases import Phrase, PhraseIndex, longest_first
from gentool.text.tokens import Tokens, words_of

PAD, UNKNOWN, NUMBER, NAME, STRANGER = range(5)  # a stranger looks like a name, but is a new one
FIRST_WORD = 5


@dataclass
class Field:
    """A field with `values` is categorical. Any other is read by copying a name or a number."""

    name: str
    values: list[str]
    numeric: bool
    carriers: list[str]  # the words that may state one of its values
    synonyms: list[tuple[str, str]]

    @property
    def is_yes_or_no(self) -> bool:
        return bool(self.values) and all(value.lower() in YES_OR_NO for value in self.values)


class Label(NamedTuple):
    """What one unit of a text can state. With no value, the unit's own words are the value."""

    key: str
    value: str | None


class Units(NamedTuple):
    """A text in which each name is one unit. Unit i is tokens `edges[i]` to `edges[i + 1]`."""

    ids: list[int]
    edges: list[int]


@dataclass
class Lexicon:
    fields: dict[str, Field]
    words: list[str]
    names: list[str]

    @cached_property
    def labels(self) -> list[Label]:
        """Label 0 states nothing."""
        labels = [Label("", None)]
        for key, field in self.fields.items():
            labels += [Label(key, value) for value in (None, *field.values)]
        return labels

    @cached_property
    def known(self) -> set[tuple[str, Phrase]]:
        """The key and the words of each categorical value."""
        return {(key, words_of(value)) for key, value in self.labels if value}

    @cached_property
    def word_ids(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self.words, FIRST_WORD)}

    @cached_property
    def literals(self) -> PhraseIndex[Label]:
        """The values whose own words tell their field, with any digits in place of theirs."""
        labels: dict[Phrase, list[Label]] = {}
        for label in self.labels:
            if label.value and label.value.lower() not in YES_OR_NO:
                labels.setdefault(tuple(without_digits(words_of(label.value))), []).append(label)
        return PhraseIndex(
            (phrase, found[0])
            for phrase, found in labels.items()
            if len({label.key for label in found}) == 1 and phrase != ("0",)
        )

    @cached_property
    def _known_names(self) -> PhraseIndex[int]:
        return PhraseIndex((words_of(name), NAME) for name in self.names)

    def names_in(self, table: Table) -> list[str]:
        """The table's names, in an order that does not tell their fields."""
        return sorted(
            item
            for cell in table
            if (field := self.fields.get(cell.key)) and not field.values and not field.numeric
            for item in cell.items
        )

    def units(self, tokens: Tokens, names: Sequence[str]) -> Units:
        word_ids = self.word_ids
        ids = [word_ids.get(w) or (NUMBER if w[0].isdigit() else UNKNOWN) for w in tokens.words]
        found = [*_index(tuple(names)).find(tokens.words), *self._known_names.find(tokens.words)]
        spans = longest_first(found)
        for first, stop, _ in spans:
            ids[first:stop] = [NAME] * (stop - first)
        if UNKNOWN in ids:
            spans = sorted([*spans, *_strangers(tokens, ids)])
        return merge(Units(ids, list(range(len(ids) + 1))), spans)


def merge(units: Units, spans: Sequence[tuple[int, int, int]]) -> Units:
    """Make one unit of each (first, stop, id), in place. The spans come in order."""
    for first, stop, unit in reversed(spans):
        units.ids[first:stop] = [unit]
        del units.edges[first + 1 : stop]
    return units


def without_digits(words: Sequence[str]) -> list[str]:
    return ["0" if word[0].isdigit() else word for word in words]


@lru_cache(maxsize=1024)
def _index(names: tuple[str, ...]) -> PhraseIndex[int]:
    return PhraseIndex((words_of(name), NAME) for name in names)


def _strangers(tokens: Tokens, ids: list[int]) -> Iterator[tuple[int, int, int]]:
    """Runs of capitalised words with an unknown one among them."""
    first = 0
    for stop in range(len(ids) + 1):
        if stop < len(ids) and ids[stop] != NAME and _may_be_in_a_name(tokens, ids, stop):
            continue
        if UNKNOWN in ids[first:stop]:
            yield first, stop, STRANGER
        first = stop + 1


def _may_be_in_a_name(tokens: Tokens, ids: list[int], place: int) -> bool:
    letter = tokens.text[tokens.spans[place][0]]
    if not letter.isalpha() or letter.islower():
        return False
    opens_sentence = place == 0 or tokens.words[place - 1] == "."
    return not opens_sentence or ids[place] == UNKNOWN or tokens.words[place] in ARTICLES - {"a"}
