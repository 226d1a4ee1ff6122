"""The model's tokens, the meanings that slots can have, and which tokens may say them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from gentool.records import RecordError, Table, some
from gentool.templates.slots import Slot, echoes, shape
from gentool.text.tokens import words_of

# The first tokens, meanings and plan entries alike. END also stands before a text's first token.
END, BREAK = 0, 1
FIRST_SLOT = 2  # plan entry FIRST_SLOT + i is slot i
UNKNOWN = 2  # a token
OTHER_WORDS = "other words"  # the form of a wording that is too rare for a token of its own
_TRUTH = {"true": "yes", "y": "yes", "false": "no", "n": "no"}
_BITS = {"1": "yes", "0": "no"}


class Token(NamedTuple):
    """A plain word; with a `key`, a form of copying; with a `value` too, other words for it."""

    text: str
    key: str = ""
    value: str = ""


END_TOKEN, BREAK_TOKEN, _ = FIRST_TOKENS = Token("<end>"), Token("<break>"), Token("<unknown>")


class Spelling(NamedTuple):
    text: str
    space_before: bool = True
    space_after: bool = True


class Meaning(NamedTuple):
    """A field with one of its categorical values or, where `value` is empty, with any other."""

    key: str
    value: str
    spelling: str  # of the value, in the middle of a sentence
    required: bool  # whether training texts usually state it
    anchors: list[int]  # the tokens that generation may say it with
    labelled: list[int]  # those of them that mean nothing without one of the field's labels
    not_before: Sequence[int] = ()  # the tokens that read badly just before a copy of the value
    not_after: Sequence[int] = ()
    not_before_the: Sequence[int] = ()  # "on the riverside", but not "on the city centre"


class Field(NamedTuple):
    name: str
    leading: list[int]  # the plain words that are bound to it: allowed only just before its anchor
    trailing: list[int]  # and just after
    labels: list[int]  # those that tell which field a value is of: "rating", "near"
    repeats: bool  # whether texts name it again, as they do their subject
    bare_numbers: bool  # whether its values have no unit, which its words then supply


class Kind(NamedTuple):
    """All that the networks see of a slot. `field` and `parent` are the meanings with no value."""

    field: int
    meaning: int
    shape: int = 0
    parent: int = 0


STOPS = (Kind(END, END), Kind(BREAK, BREAK))


@dataclass(frozen=True)
class Vocabulary:
    tokens: list[Token]
    spellings: list[Spelling]  # of the tokens that generation may use, which come first
    neutral: list[int]  # the plain words that claim nothing, and may stand anywhere
    meanings: list[Meaning]
    fields: dict[str, Field]
    capitalises: bool
    english: bool  # then "a" and "an" are one token
    has_cells: bool = False  # whether its tables are of [entity, field, value] cells
    followers: Sequence[Sequence[int]] = ()  # the tokens seen after each of those with spellings
    verbs: Sequence[str] = ()  # none if the texts are not English sentences
    frames: Mapping[str, Sequence[str]] = field(default_factory=dict)  # each field's usual ones
    # Every frame ever seen, for the fields whose writers hardly ever need a new one.
    only_frames: Mapping[str, Sequence[str]] = field(default_factory=dict)

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Vocabulary":
        return cls(
            [Token(*token) for token in saved["tokens"]],
            [Spelling(*spelling) for spelling in saved["spellings"]],
            saved["neutral"],
            [Meaning(*meaning) for meaning in saved["meanings"]],
            {key: Field(*saved_field) for key, saved_field in saved["fields"].items()},
            saved["capitalises"],
            saved["english"],
            saved["has_cells"],
            saved["followers"],
            saved["verbs"],
            saved["frames"],
            saved["only_frames"],
        )

    @cached_property
    def token_ids(self) -> dict[Token, int]:
        return {token: index for index, token in enumerate(self.tokens)}

    @cached_property
    def word_ids(self) -> dict[str, int]:
        ids = {
            token.text: i for i, token in enumerate(self.tokens) if i > UNKNOWN and not token.key
        }
        return ids | ({"an": ids["a"]} if self.english and "a" in ids else {})

    @cached_property
    def _meaning_ids(self) -> dict[tuple[str, tuple[str, ...]], int]:
        return {(m.key, value_key(m.value)): index for index, m in enumerate(self.meanings)}

    @cached_property
    def leading(self) -> list[frozenset[int]]:
        """For each meaning, the plain words that generation may use in the gap before it."""
        fields = (self.fields.get(meaning.key) for meaning in self.meanings)
        return [frozenset(self.neutral).union(field.leading if field else ()) for field in fields]

    @cached_property
    def trailing(self) -> list[frozenset[int]]:
        """And the further ones in the gap after it."""
        fields = (self.fields.get(meaning.key) for meaning in self.meanings)
        return [frozenset(field.trailing if field else ()) for field in fields]

    def split_gap(
        self, words: tuple[int, ...], before: int
    ) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """The words that trail the meaning before a gap, and the rest."""
        cut = max((i + 1 for i, w in enumerate(words) if w in self.trailing[before]), default=0)
        return words[:cut], words[cut:]

    def may_follow(self, token: int, follower: int) -> bool:
        """Whether writers put them side by side. A value may have new neighbours."""
        has_value = self.tokens[token].key or self.tokens[follower].key
        return bool(has_value) or follower in self.followers[token]

    @cached_property
    def is_anchor(self) -> list[bool]:
        return [index <= BREAK or bool(token.key) for index, token in enumerate(self.tokens)]

    @cached_property
    def frame_words(self) -> list[str]:
        """Each token's text, with "_" for a value and "." for a stop."""
        return [".", ".", *("_" if token.key else token.text for token in self.tokens[UNKNOWN:])]

    @cached_property
    def label_words(self) -> set[str]:
        return {self.tokens[word].text for field in self.fields.values() for word in field.labels}

    def sayable_fields(self) -> list[str]:
        keys = {meaning.key for meaning in self.meanings if meaning.anchors}
        return [field.name for key, field in self.fields.items() if key in keys]

    def unknown(self, fields: Iterable[str]) -> str:
        """Fields that training never had, for a message, each with one that it may stand for."""
        return some(dict.fromkeys(fields), like=self.sayable_fields())

    def refuse_foreign(self, table: Table) -> None:
        """Refuse a table that is empty, or mostly of fields that training never had."""
        if not table:
            raise RecordError("the table is empty; give it at least one value")
        if (table[0].entity is not None) != self.has_cells:
            form = "[entity, field, value] cells" if self.has_cells else "an object of fields"
            raise RecordError(f"the model learned tables as {form}; give that, or another --model")
        foreign = [cell.field for cell in table if cell.key not in self.fields]
        if 2 * len(foreign) > len(table):
            raise RecordError(
                f"the model never learned {self.unknown(foreign)}; it knows "
                f"{some(self.sayable_fields(), 12)}. Use those fields, or run `gentool train hsmm` "
                "on your own tables and give the result as --model"
            )

    def is_optional(self, kind: Kind, slots: Sequence[Slot], index: int) -> bool:
        """Whether the planner may choose to say this slot of a table, or not to."""
        meaning = self.meanings[kind.meaning]
        if meaning.required or not meaning.anchors:
            return False
        return bool(meaning.value) or not echoes(slots, index)

    @cached_property
    def kind(self) -> Callable[[Slot], Kind | None]:
        """A slot's kind, or None for a field that training never had."""
        return lru_cache(maxsize=4096)(self._kind)

    def _kind(self, slot: Slot) -> Kind | None:
        ids = self._meaning_ids
        if slot.key not in self.fields:
            return None
        field = ids[slot.key, ()]
        meaning = ids.get((slot.key, value_key(slot.value)), field)
        if meaning == field and slot.value in _BITS:
            meaning = ids.get((slot.key, (_BITS[slot.value],)), field)
        if meaning != field:  # a known value is the same in any spelling
            slot = Slot(slot.key, slot.field, self.meanings[meaning].value, slot.parent)
        parent = ids.get((slot.parent, ()), 0) if slot.parent else 0
        return Kind(field, meaning, shape(slot), parent)


def value_key(value: str) -> tuple[str, ...]:
    return words_of(_TRUTH.get(value.lower(), value))
