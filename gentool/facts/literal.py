"""Checking with no reader: is each name and number of the text anywhere in the table?"""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from gentool.facts.fact import Fact
from gentool.facts.report import Case, Report, Span, Verdict
from gentool.records import Cell, Table
from gentool.text.english import FUNCTION_WORDS, name_words
from gentool.text.names import Roster, is_surely_a_name
from gentool.text.numbers import find_numbers, numbers_in
from gentool.text.phrases import PhraseIndex, longest_first
from gentool.text.tokens import tokenize

Holders = dict[str, list[tuple[Cell, str]]]
"""For each name and number, the cells that hold it, and in which of their items."""


class Literal(NamedTuple):
    """A name or a number. The `value` of a known name is as the table spells it."""

    span: Span
    value: str
    is_number: bool


class Usage(NamedTuple):
    """What a reader has learned of a domain's writing. The numbers in `idioms` claim nothing."""

    nicknames: Mapping[str, Sequence[str]] = {}
    idioms: PhraseIndex[None] = PhraseIndex(())


def find_literals(table: Table, text: str, usage: Usage) -> list[Literal]:
    tokens = tokenize(text)
    names = dict.fromkeys(name for cell in table for name in (cell.entity, *cell.items))
    roster = Roster((name for name in names if name and _is_name(name)), usage.nicknames)
    found = [
        (name.first, name.stop, (name.known or tokens.surface(name.first, name.stop), False))
        for name in roster.find(tokens, _ordinary(frozenset(cell.field for cell in table)))
        if is_surely_a_name(tokens, name)
    ]
    idle = {place for a, b, _ in usage.idioms.find(tokens.words) for place in range(a, b)}
    numbers = [
        (first, stop, (value, True))
        for first, stop, value, implied in find_numbers(tokens)
        if not implied and first not in idle
    ]
    return [
        Literal(Span(tokens.surface(a, b), tokens.spans[a][0], tokens.spans[b - 1][1]), *meaning)
        for a, b, meaning in longest_first(numbers + found)
    ]


class LiteralChecker:
    """A name or number is a fact of a cell that holds it. If none does, it has no field."""

    def admit(self, table: Table) -> None:
        """Any table will do."""

    def check(self, cases: Sequence[Case]) -> Iterator[Report]:
        for table, text, references in cases:
            holders: Holders = {}
            for cell in table:
                for item in cell.items:
                    for literal in _literals_in(item):
                        holders.setdefault(literal, []).append((cell, item))
            checked = {cell for held in holders.values() for cell, _ in held}
            verdicts = list(_judge(table, holders, text))
            facts = (verdict.fact for verdict in verdicts if verdict.cell is None)
            yield Report(
                verdicts,
                [cell for cell in table if cell in checked],
                list(dict.fromkeys(cell.field for cell in table if cell not in checked)),
                [Span(text[fact.start : fact.end], fact.start, fact.end) for fact in facts],
                [list(_judge(table, holders, reference)) for reference in references],
            )


def _judge(table: Table, holders: Holders, text: str) -> Iterator[Verdict]:
    literals = find_literals(table, text, Usage())
    entities = {cell.entity for cell in table}
    # A big table holds nearly every small number, so only the entities that are named count.
    named = entities.intersection(literal.value for literal in literals) or entities
    last_named = dict.fromkeys(named, -1)
    for (_, start, end), value, is_number in literals:
        held = [pair for pair in holders.get(value, ()) if not is_number or pair[0].entity in named]
        if value in entities:
            last_named[value] = start
        elif held:
            cell, item = max(held, key=lambda pair: last_named.get(pair[0].entity, -2))
            yield Verdict(Fact(cell.entity, cell.field, value, start, end), cell, (item,))
        else:
            yield Verdict(Fact(None, "", value, start, end), None, ())


def _literals_in(value: str) -> Iterator[str]:
    if _is_name(value):
        yield value
    yield from numbers_in(value)


@lru_cache(maxsize=16_384)
def _is_name(value: str) -> bool:
    """Whether it has a letter that is not in lower case, or is a code such as "76ers"."""
    if any(letter.isalpha() and not letter.islower() for letter in value):
        return True
    return value.isalnum() and not value.isalpha() and not value.isdecimal()


@lru_cache(maxsize=256)
def _ordinary(fields: frozenset[str]) -> frozenset[str]:
    return FUNCTION_WORDS.union({"i"}, *map(name_words, fields))
