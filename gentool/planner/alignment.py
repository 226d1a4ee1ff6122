"""Training texts as sentences of words and slots, by way of a reader's facts."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from gentool.facts.cells.mentions import Passage
from gentool.facts.cells.reader import CellReader
from gentool.facts.fact import Fact
from gentool.planner.sheet import Sheet, amount
from gentool.planner.tokens import UNSUPPORTED, Token, cast_of, form_of
from gentool.records import Cell, field_key
from gentool.text.english import ARTICLES, ends_sentence
from gentool.text.numbers import find_numbers
from gentool.text.phrases import PhraseIndex, longest_first
from gentool.text.tokens import Tokens, tokenize

_SETTINGS = ("at", "on", "in")


class Sentence(NamedTuple):
    cells: list[Cell]
    tokens: list[Token]
    spelled: Sequence[bool] = ()
    """Whether each cell is in words."""
    plain: bool = False
    """It claims nothing but its cells, and so is a model to follow."""


class Document(NamedTuple):
    sheet: Sheet
    sentences: list[Sentence]


class _Piece(NamedTuple):
    """A token whose role in its sentence is yet to be settled."""

    token: Token
    cell: Cell | None = None
    entity: str | None = None
    ends: bool = False
    spelled: bool = False


def align(reader: CellReader, pairs: Sequence[tuple[Sheet, str]]) -> list[Document]:
    """A name or number that no cell accounts for becomes UNSUPPORTED."""
    texts = [(sheet, tokenize(text)) for sheet, text in pairs]
    passages = [reader.lexicon.passage(tokens, list(sheet.rows)) for sheet, tokens in texts]
    idioms = PhraseIndex((tuple(words), None) for words in reader.lexicon.idioms)
    pieces = [
        list(_pieces(tokens, _marks(reader, sheet, tokens, passage, facts, idioms)))
        for (sheet, tokens), passage, facts in zip(
            texts, passages, reader.read_passages(passages), strict=True
        )
    ]
    proper = _proper_names(pieces)
    return [
        Document(sheet, [_sentence(sheet, part, proper) for part in _split(own)])
        for (sheet, _), own in zip(texts, pieces, strict=True)
    ]


def _marks(
    reader: CellReader,
    sheet: Sheet,
    tokens: Tokens,
    passage: Passage,
    facts: Sequence[Fact],
    idioms: PhraseIndex[None],
) -> Iterator[tuple[int, int, _Piece]]:
    """The spans of tokens that are no ordinary word. Of two that are as long, the first holds."""
    starts = [start for start, _ in tokens.spans]

    def span(start: int, end: int) -> tuple[int, int]:
        return bisect(starts, start) - 1, bisect(starts, end - 1)

    for fact in facts:
        cell = sheet.rows.get(str(fact.entity), {}).get(field_key(fact.field))
        first, stop = span(fact.start, fact.end)
        said = tokens.surface(first, stop)
        if cell is None or not reader.agrees(fact, cell.value):
            yield first, stop, _Piece(UNSUPPORTED)
        elif (start := _find_around(tokens.text, cell.value, fact)) >= 0:
            yield *span(start, start + len(cell.value)), _Piece(Token("value"), cell)
        elif cell.value.isdecimal() and not said[0].isdecimal():
            stop += tokens.words[stop : stop + 1] == ["of"] and tokens.words[first] in ARTICLES
            yield first, stop, _Piece(Token("value"), cell, spelled=True)
        else:
            is_bare = re.fullmatch(r"[-\d.,]+", cell.value) or amount(cell.value) is None
            yield first, stop, _Piece(Token("value"), cell) if is_bare else _Piece(UNSUPPORTED)
    for name in passage.names:
        first, stop = span(name.start, name.end)
        said = tokens.surface(first, stop)
        if name.value in sheet.rows:
            form = form_of(sheet, name.value, said)
            yield first, stop, _Piece(Token("name", form), entity=name.value)
        else:
            yield first, stop, _Piece(Token("unsupported", said))
    idle = {place for first, stop, _ in idioms.find(tokens.words) for place in range(first, stop)}
    for first, stop, _, implied in find_numbers(tokens):
        # An idiom's number survives only inside a compound, where it cannot stand for a count.
        fixed = first in idle and _compound_end(tokens, first) > stop
        if not fixed and (not implied or tokens.words[first] == "one"):
            yield first, stop, _Piece(UNSUPPORTED)


def _find_around(text: str, value: str, fact: Fact) -> int:
    """Where the value stands in full, units and all, over the fact's span."""
    return text.find(value, max(fact.end - len(value), 0), fact.start + len(value))


def _pieces(tokens: Tokens, marks: Iterator[tuple[int, int, _Piece]]) -> Iterator[_Piece]:
    marked = {first: (stop, piece) for first, stop, piece in longest_first(marks)}
    first = 0
    while first < len(tokens.words):
        if first in marked:
            stop, piece = marked[first]
        else:
            stop = _compound_end(tokens, first)
            stop = min((place for place in range(first, stop) if place in marked), default=stop)
            word = Token("word", " ".join(tokens.surface(first, stop).split()))
            piece = _Piece(word, ends=ends_sentence(tokens, first))
        spaced = not first or tokens.spans[first - 1][1] < tokens.spans[first][0]
        yield piece._replace(token=piece.token._replace(spaced=spaced))
        first = stop


def _compound_end(tokens: Tokens, first: int) -> int:
    """One word, such as "team-high" or "3Pt", can be held to what it claims."""
    words, stop = tokens.words, first + 1
    while stop < len(words) and words[stop - 1][0].isalnum():
        if words[stop].isalpha() and tokens.spans[stop - 1][1] == tokens.spans[stop][0]:
            stop += 1
        elif words[stop] == "-" and "".join(words[stop - 1 : stop + 2 : 2]).isalpha():
            stop = min(stop + 2, len(words))
        else:
            break
    return stop


def _proper_names(texts: Sequence[Sequence[_Piece]]) -> set[str]:
    """Words that have a capital inside sentences, less the units that follow values: "FG"."""
    uses: Counter[str] = Counter()
    as_unit: Counter[str] = Counter()
    for pieces in texts:
        for before, piece in pairwise(pieces):
            if piece.token.kind == "word" and not before.ends:
                uses[piece.token.text] += 1
                as_unit[piece.token.text] += before.cell is not None
    return {
        word
        for word, count in uses.items()
        if (word[0].isupper() or word[0].isdecimal())
        and 2 * as_unit[word] < count
        and 20 * count > uses[word.lower()]  # "The" gets there too, after a stop that was missed
    }


def _split(pieces: Sequence[_Piece]) -> Iterator[Sequence[_Piece]]:
    ends = [place + 1 for place, piece in enumerate(pieces) if piece.ends]
    for first, stop in pairwise([0, *ends, len(pieces)]):
        if first < stop:
            yield pieces[first:stop]


def _sentence(sheet: Sheet, pieces: Sequence[_Piece], proper: set[str]) -> Sentence:
    pieces = _without_settings(
        [
            _Piece(Token("unsupported", p.token.text))
            if p.token.kind == "word" and p.token.text in proper
            else p
            for p in pieces
        ]
    )
    cells = [piece.cell for piece in pieces if piece.cell]
    roles = {entity: role for role, entity in cast_of(sheet, cells).items()}
    tokens = []
    for token, cell, entity, *_ in pieces:
        if entity in roles:
            tokens.append(token._replace(role=roles[entity]))
        elif cell:
            tokens.append(token._replace(text=cell.key))
        else:
            tokens.append(UNSUPPORTED if entity or token.kind == "unsupported" else token)
    spelled = [piece.spelled for piece in pieces if piece.cell]
    return Sentence(cells, [tokens[0]._replace(spaced=True), *tokens[1:]], spelled)


def _without_settings(pieces: list[_Piece]) -> list[_Piece]:
    """Less the places and days that no table holds: "at the Garden in Boston on Monday night".

    A sentence does well without them, and they would otherwise spoil nearly every opening.
    """
    letters = "".join(map(_letter, pieces))
    phrase = r"sa?U+(?:wU+)?w?(?:sN)?"
    dropped = re.finditer(rf",(?:{phrase})+(?=\.)|(?<=.)(?:{phrase})+(?=[,.s])", letters)
    gone = {place for match in dropped for place in range(*match.span())}
    return [piece for place, piece in enumerate(pieces) if place not in gone] or pieces


def _letter(piece: _Piece) -> str:
    """A piece's class, for the pattern above."""
    kind, text = piece.token[:2]
    if kind != "word":
        return "N" if kind == "name" else "U" if kind == "unsupported" and text else "?"
    if piece.ends or text == ",":
        return "." if piece.ends else ","
    return "s" if text in _SETTINGS else "a" if text in ARTICLES else "w"
