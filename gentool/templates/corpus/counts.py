"""One pass over an aligned corpus, counting what the vocabulary is decided from."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gentool.templates.corpus.alignment import Alignment
from gentool.templates.corpus.spelling import Speller
from gentool.templates.examples import anchor_token, pieces
from gentool.templates.slots import ENTITY, Slot, is_bare_number
from gentool.templates.vocabulary import Token, value_key
from gentool.text.english import ends_sentence
from gentool.text.grammar import VALUE, descriptions
from gentool.text.tokens import words_of

STOP = Token(".")
PRIOR_TABLES = 6  # how far a rare field is taken to be said as often as any other

Value = tuple[str, str]  # a key, and a categorical value or "" for the field as a whole


class Gap(NamedTuple):
    before: Token
    words: tuple[str, ...]
    after: Token
    then: str  # the key of the anchor after that


class Counts:
    def __init__(self, corpus: Sequence[Alignment], categories: Mapping[str, Sequence[str]]):
        self.values = {(k, value_key(v)): v for k, listed in categories.items() for v in listed}
        self.names: dict[str, str] = {}  # of the fields, by key
        self.held: Counter[Value] = Counter()  # by tables
        self.stated: Counter[Value] = Counter()  # by their texts too
        self.repeated: Counter[str] = Counter()
        self.said: Counter[tuple[Value, Token]] = Counter()
        self.neighbours: Counter[tuple[Value, Token, tuple[str, ...]]] = Counter()
        self.gaps: Counter[Gap] = Counter()
        self.sentences: Counter[tuple[str, ...]] = Counter()  # with VALUE for each copy
        self.words: Counter[str] = Counter()  # outside anchors
        self.in_anchors: Counter[str] = Counter()
        self.in_descriptions: Counter[str] = Counter()
        self.one_word_values: Counter[str] = Counter()
        self.not_numbers: set[str] = set()  # the fields with a value that is not a bare number
        self.speller = Speller()
        for alignment in corpus:
            mentions = Counter(anchor.slot for anchor in alignment.anchors)
            self._add_table(alignment.slots, mentions)
            self._add_text(alignment, mentions)
        self._stated_share = self.stated.total() / self.held.total()

    def is_usually_said(self, value: Value) -> bool:
        stated = self.stated[value] + PRIOR_TABLES * self._stated_share
        return 2 * stated > self.held[value] + PRIOR_TABLES or value[0] == ENTITY

    def _value(self, slot: Slot) -> Value:
        return slot.key, self.values.get((slot.key, value_key(slot.value)), "")

    def _add_table(self, slots: list[Slot], mentions: Counter[int]) -> None:
        for index, slot in enumerate(slots):
            self.names.setdefault(slot.key, slot.field)
            self.repeated[slot.key] += mentions[index] > 1
            if slot.cell is None or not all(map(is_bare_number, slot.cell.items)):
                self.not_numbers.add(slot.key)
            if len(words := words_of(slot.value)) == 1:
                self.one_word_values[words[0]] += 1
            for value in {self._value(slot), (slot.key, "")}:
                self.held[value] += 1
                self.stated[value] += index in mentions

    def _add_text(self, alignment: Alignment, mentions: Counter[int]) -> None:
        text, slots, anchors = alignment
        self.speller.add_text(text)
        self.in_descriptions.update(descriptions(text.words))
        marks: list[tuple[Token, Value | None]] = [(STOP, None)]
        gaps: list[list[str]] = [[]]
        for piece in pieces(text, anchors):
            if isinstance(piece, int) and not ends_sentence(text, piece):
                gaps[-1].append(text.words[piece])
                self.speller.add(Token(text.words[piece]), text, piece, piece + 1)
                continue
            gaps.append([])
            if isinstance(piece, int):
                marks.append((STOP, None))
                continue
            key, value = self._value(slots[piece.slot])
            token = anchor_token(text, piece, key, value)
            self.in_anchors.update(text.words[piece.first : piece.stop])
            if value:
                self.speller.add(token._replace(value=value), text, piece.first, piece.stop)
            # Other words said twice may be the halves of one mention: "not ... for children".
            is_whole = piece.form or mentions[piece.slot] == 1
            marks.append((token, (key, value) if is_whole else None))
        self._add_gaps([*marks, (STOP, None)], gaps)

    def _add_gaps(self, marks: list[tuple[Token, Value | None]], gaps: list[list[str]]) -> None:
        sentence: list[str] = []
        for place, words in enumerate(gaps):
            (before, _), (after, value) = marks[place : place + 2]
            self.words.update(words)
            sentence += words
            if after.key:
                sentence += words_of(after.text) if after.value else [VALUE]
            elif sentence:
                self.sentences[tuple(sentence)] += 1
                sentence = []
            if before.key or after.key:
                then = marks[place + 2][0].key if after.key else ""
                self.gaps[Gap(before, tuple(words), after, then)] += 1
            if value:
                for general in {value, (value[0], "")}:
                    self.said[general, after] += 1
                    self.neighbours[general, after, (*words, *gaps[place + 1])] += 1
