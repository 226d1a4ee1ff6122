"""A template, and the pattern that people read and edit.

    {name} is a {familyFriendly=kid friendly} {eatType} [a short walk from] {near}.

Braces hold a field, with its wording if that is not a copy of the value. Square brackets pin a
phrase. A backslash takes the next character as it is.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple
from unicodedata import normalize

from gentool.records import Record, RecordError, field_key
from gentool.records.table import as_whole
from gentool.text.english import ends_sentence
from gentool.text.tokens import tokenize

_PART = re.compile(
    r"""
      \{ (?P<field> (?:[^{}=\\]|\\.)+ ) (?: = (?P<wording> (?:[^{}\\]|\\.)* ) )? \}
    | \[ (?P<pin> (?:[^][{}\\]|\\.)+ ) \]
    | (?P<text> (?:[^][{}\\]|\\.)+ )
    | .
    """,
    re.VERBOSE | re.DOTALL,
)


class Pin(NamedTuple):
    text: str


class Clause(NamedTuple):
    """Some words and the field that they lead to or, with no field, the end of their sentence."""

    words: tuple[str | Pin, ...]
    field: str = ""
    wording: str = ""

    @property
    def key(self) -> str:
        return field_key(self.field)


class Chain(NamedTuple):
    """The states of a text's segments, and the places of the anchors among them."""

    states: tuple[int, ...] = ()
    anchors: tuple[int, ...] = ()


@dataclass(frozen=True)
class Template:
    pattern: str
    chain: Chain = field(default_factory=Chain)
    id: int | None = None

    @classmethod
    def from_record(cls, record: Record) -> "Template":
        match {"states": [], "anchors": []} | record | {"id": as_whole(record.get("id"))}:
            case {"id": int(id), "pattern": str(pattern), "states": [*states], "anchors": [*at]}:
                if all(isinstance(n, int) and n >= 0 for n in (*states, *at)):
                    return cls(pattern, Chain(tuple(states), tuple(at)), id)
        raise RecordError(
            "a template needs a whole number as 'id' and a string as 'pattern'; "
            "start from the lines of `templates-extract` or `info --templates`"
        )

    @property
    def name(self) -> int | str:
        """What `use_template` takes to ask for it."""
        return self.pattern if self.id is None else self.id

    @cached_property
    def sentences(self) -> list[list[Clause]]:
        """The clauses of each sentence that has a field. Each sentence's last clause ends it."""
        sentences: list[list[Clause]] = [[]]
        words: list[str | Pin] = []
        for part in _PART.finditer(normalize("NFC", self.pattern)):
            if part["field"]:
                wording = _unescape(part["wording"] or "")
                sentences[-1].append(Clause(tuple(words), _unescape(part["field"]), wording))
                words = []
            elif part["pin"]:
                words.append(Pin(_unescape(part["pin"])))
            elif part["text"]:
                text = tokenize(_unescape(part["text"]))
                for place, word in enumerate(text.words):
                    if ends_sentence(text, place):
                        sentences[-1].append(Clause(tuple(words)))
                        sentences.append([])
                        words = []
                    else:
                        words.append(word)
            else:
                raise RecordError(
                    f"the pattern has a stray {part[0]!r} at character {part.start() + 1}; "
                    "close it, or put a backslash before it"
                )
        sentences[-1].append(Clause(tuple(words)))
        if any(len(s) == 1 and any(isinstance(w, Pin) for w in s[0].words) for s in sentences):
            raise RecordError("a pinned phrase is in a sentence with no {field}; move it to one")
        return [sentence for sentence in sentences if len(sentence) > 1]

    @cached_property
    def keys(self) -> list[str]:
        return [clause.key for sentence in self.sentences for clause in sentence[:-1]]


def format_pattern(phrases: Iterable[tuple[str, str | None, bool]]) -> str:
    """The pattern of a text, from the (text, field, is_copy) of each of its segments."""
    pattern = ""
    for text, field_name, is_copy in phrases:
        if field_name is None:
            pattern += _escape(text)
        else:
            said = text.strip()
            wording = "" if is_copy else f"={_escape(said.lower())}"
            name = _escape(field_name).replace("=", r"\=")
            pattern += text.replace(said, f"{{{name}{wording}}}")
    return " ".join(pattern.split())


def _escape(text: str) -> str:
    return re.sub(r"([][{}\\])", r"\\\1", text)


def _unescape(text: str) -> str:
    return " ".join(re.sub(r"\\(.)", r"\1", text).split())
