"""An aligned text as the ids that the networks read."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from gentool.templates.corpus.alignment import Alignment, Anchor
from gentool.templates.vocabulary import (
    BREAK,
    END,
    FIRST_SLOT,
    OTHER_WORDS,
    STOPS,
    UNKNOWN,
    Kind,
    Token,
    Vocabulary,
)
from gentool.text.english import ends_sentence
from gentool.text.tokens import Tokens


class Example(NamedTuple):
    kinds: tuple[Kind, ...]  # the two stops, then the slots
    plan: tuple[int, ...]  # places in `kinds`
    tokens: tuple[int, ...]


class Span(NamedTuple):
    """Where a token lies in its text, and the field that it states."""

    start: int
    end: int
    field: str | None


class Clause(NamedTuple):
    """A gap, and the anchor that it leads to."""

    before: int  # the anchor before it
    words: tuple[int, ...]
    anchor: int
    entry: int
    is_sayable: bool  # whether generation may use these words here


def pieces(text: Tokens, anchors: list[Anchor]) -> Iterator[Anchor | int]:
    """The text in order: its anchors, and the places of the words outside them."""
    place = 0
    for anchor in anchors:
        yield from range(place, anchor.first)
        yield anchor
        place = anchor.stop
    yield from range(place, len(text.words))


def anchor_token(text: Tokens, anchor: Anchor, key: str, value: str) -> Token:
    if anchor.form:
        return Token(anchor.form, key)
    return Token(" ".join(text.surface(anchor.first, anchor.stop).lower().split()), key, value)


def encode(alignment: Alignment, vocabulary: Vocabulary) -> tuple[Example, list[Span]]:
    """A text that has no full stop gains an END, which has no span."""
    text, slots, anchors = alignment
    kinds, entries = list(STOPS), {}
    said = {anchor.slot for anchor in anchors}
    for index, slot in enumerate(slots):
        kind = vocabulary.kind(slot)
        # A required slot that the text leaves out is the writer's slip: correct the table.
        if kind and (index in said or vocabulary.is_optional(kind, slots, index)):
            entries[index] = len(kinds)
            kinds.append(kind)

    ids, word_ids = vocabulary.token_ids, vocabulary.word_ids
    plan, tokens, spans = [], [], []
    for piece in pieces(text, anchors):
        if isinstance(piece, int):
            if ends_sentence(text, piece):
                plan.append(BREAK)
                tokens.append(BREAK)
            else:
                tokens.append(word_ids.get(text.words[piece], UNKNOWN))
            spans.append(Span(*text.spans[piece], None))
            continue
        slot = slots[piece.slot]
        token = UNKNOWN
        if piece.slot in entries:
            value = vocabulary.meanings[kinds[entries[piece.slot]].meaning].value
            exact = anchor_token(text, piece, slot.key, value)
            token = ids.get(exact) or ids.get(Token(OTHER_WORDS, slot.key), UNKNOWN)
        if token != UNKNOWN:
            plan.append(entries[piece.slot])
        tokens.append(token)
        spans.append(Span(text.spans[piece.first][0], text.spans[piece.stop - 1][1], slot.field))

    if tokens[-1:] == [BREAK]:
        del plan[-1], tokens[-1]
    return Example(tuple(kinds), (*plan, END), (*tokens, END)), spans


def anchors_of(example: Example, vocabulary: Vocabulary) -> list[tuple[int, int]]:
    """The place of each anchor among the tokens, and its entry in the plan."""
    is_anchor = vocabulary.is_anchor
    places = [place for place, token in enumerate(example.tokens) if is_anchor[token]]
    return list(zip(places, example.plan, strict=True))


def clauses_of(example: Example, vocabulary: Vocabulary) -> list[Clause]:
    kinds, _, tokens = example
    clauses = []
    for (start, before), (place, entry) in pairwise([(-1, END), *anchors_of(example, vocabulary)]):
        words = tokens[start + 1 : place]
        unbound = set(words) - vocabulary.leading[kinds[entry].field]
        is_sayable = unbound <= vocabulary.trailing[kinds[before].field]
        clauses.append(Clause(tokens[start], words, tokens[place], entry, is_sayable))
    return clauses


def from_clauses(kinds: tuple[Kind, ...], clauses: list[Clause]) -> Example:
    tokens = (token for clause in clauses for token in (*clause.words, clause.anchor))
    return Example(kinds, tuple(clause.entry for clause in clauses), tuple(tokens))


def sentences(example: Example) -> list[Example]:
    """Each sentence that says a slot, as a text of its own. The others are mere chat."""

    def split(entries: tuple[int, ...]) -> list[tuple[int, ...]]:
        stops = [place for place, entry in enumerate(entries) if entry <= BREAK]
        return [(*entries[before + 1 : stop], END) for before, stop in pairwise([-1, *stops])]

    parts = zip(split(example.plan), split(example.tokens), strict=True)
    return [Example(example.kinds, plan, tokens) for plan, tokens in parts if len(plan) > 1]


def join(parts: list[Example]) -> Example:
    """One text from sentences about the same table."""
    plan = [entry for part in parts for entry in (*part.plan[:-1], BREAK)]
    tokens = [token for part in parts for token in (*part.tokens[:-1], BREAK)]
    return Example(parts[0].kinds, (*plan[:-1], END), (*tokens[:-1], END))


def without_unsaid(example: Example) -> Example:
    """The example with a table of just the slots that it says."""
    kept = sorted({*range(FIRST_SLOT), *example.plan})
    plan = tuple(kept.index(entry) for entry in example.plan)
    return Example(tuple(example.kinds[entry] for entry in kept), plan, example.tokens)
