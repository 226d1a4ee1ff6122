"""What a sentence is made of: words, and slots that only the table can fill."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from gentool.planner.sheet import Sheet
from gentool.records import Cell
from gentool.text.tokens import words_of

OWN_NAME = "<name>"
HEAD = -1


class Token(NamedTuple):
    """A `value` is the sentence's next cell, and its `text` is that field's key.

    A name's `text` is its form: the entity's own name, one of its fields, or the two together.
    """

    kind: Literal["word", "value", "name", "unsupported", "end"]
    text: str = ""
    spaced: bool = True
    role: int = 0
    """Whose name: the sentence's nth entity, or the HEAD that they all belong to."""

    @property
    def says_cell(self) -> bool:
        return self.kind == "value"


END = Token("end")
UNSUPPORTED = Token("unsupported")


def cast_of(sheet: Sheet, cells: Sequence[Cell]) -> dict[int, str]:
    """The entities that a sentence of these cells may name, by role."""
    cast = dict(enumerate(dict.fromkeys(str(cell.entity) for cell in cells)))
    heads = {sheet.heads.get(entity) for entity in cast.values()}
    if len(heads) == 1 and (head := heads.pop()):
        cast[HEAD] = head
    return cast


def form_of(sheet: Sheet, entity: str, said: str) -> str:
    """The form that spells `said`. A nickname or a misspelling counts as the own name."""
    forms = (OWN_NAME, *sheet.labels[entity], *(f"{k} {OWN_NAME}" for k in sheet.labels[entity]))
    spellings = ((form, spell_name(sheet, entity, form)) for form in forms)
    return next((f for f, name in spellings if name and words_of(name) == words_of(said)), OWN_NAME)


def spell_name(sheet: Sheet, entity: str, form: str) -> str | None:
    """None if the entity lacks the field, or if the result could also mean someone else."""
    labels = {OWN_NAME: entity} | sheet.labels[entity]
    parts = form.split()
    if not all(part in labels for part in parts):
        return None
    name = " ".join(labels[part] for part in parts)
    if OWN_NAME not in parts:
        for other, own in sheet.labels.items():
            if other != entity and (name in own.values() or name in other.split()):
                return None
    return name


def is_sound(cells: Sequence[Cell], tokens: Sequence[Token]) -> bool:
    """Whether a sentence keeps the rules that bind each value to its owner.

    It says at least one cell, none twice, and no other name or number. It names its entities in
    the order of their cells, each before its first.
    """
    roles = list(dict.fromkeys(cell.entity for cell in cells))
    waiting, named = iter(cells), 0
    for token in tokens:
        if token.kind == "name" and token.role >= named:
            if token.role > named:
                return False
            named += 1
        elif token == UNSUPPORTED or (
            token.says_cell and roles.index(next(waiting).entity) >= named
        ):
            return False
    return 0 < len(cells) == len(set(cells))
