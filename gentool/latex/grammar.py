"""A pushdown automaton over tokens, which refuses the commonest ways not to compile.

Braces, `\\left` and `\\begin` close in order; commands get their arguments; no symbol has two
scripts of a kind; `&` stays within an array's columns; lengths have units.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from gentool.latex.commands import (
    ARGUMENTS,
    BIG_OPERATORS,
    DELIMITERS,
    FUNCTIONS,
    SIZES,
    SUBSCRIPTS,
    SUPERSCRIPTS,
)
from gentool.latex.tokens import LENGTH_COMMANDS

_ARRAY = r"\begin{array}"
_PLAIN = "x"  # stands for any symbol that asks for nothing, which leaves few states
_RIGHT = r"\right."
_COLUMNS = {r"\begin{cases}": 2}
_MATRIX_COLUMNS = 10  # amsmath's limit
_OPERATORS = BIG_OPERATORS | FUNCTIONS | {r"\mathop", r"\operatorname*"}
_UNITS = ("pt", "cm", "mm", "in", "em", "ex")
_NUMBER = r"-?(?:1?\d{1,2}(?:\.\d*)?|\.\d+)"
_LENGTH = re.compile(f"{_NUMBER}(?:{'|'.join(_UNITS)})")
_LENGTH_ENDINGS = ("", "t", "m", "n", "pt", "0pt")


class Group(NamedTuple):
    """One open bracket, and how far its latest symbol has come."""

    closer: str = ""
    command: str = ""  # the latest symbol
    owed: int = 0  # the arguments that it, or its script, still needs
    scripts: str = ""  # those that it has: "_", "^", or "'" while primes may go on
    columns: int = 0  # of an environment
    column: int = 0
    literal: str | None = None  # the text so far of a length, or of an array's columns


Stack = tuple[Group, ...]
START: Stack = (Group(),)


def is_complete(stack: Stack) -> bool:
    return len(stack) == 1 and not stack[0].owed


@lru_cache(maxsize=2**16)
def advance(stack: Stack, token: str) -> Stack | None:
    """The stack after the token, or None if it is refused: the top group alone decides that."""
    outer, group = stack[:-1], stack[-1]
    if group.literal is not None:
        return _spell(outer, group, group.literal, token)
    if group.owed:
        return _take_argument(outer, group, token)
    if _closes(token) or token == group.closer:
        return outer if group.closer == (_RIGHT if _is_side(token, "right") else token) else None
    if token in ("&", r"\\"):
        column = group.column + 1 if token == "&" else 0
        fresh = Group(group.closer, token, columns=group.columns, column=column)
        return (*outer, fresh) if column < group.columns else None
    if token in SUBSCRIPTS or token in SUPERSCRIPTS or token == "'":
        return _add_script(outer, group, token)
    if token in (r"\limits", r"\nolimits"):
        return stack if group.command in _OPERATORS else None
    if (token == "[" and group.command == r"\\") or token in "$#%":
        return None  # after a row, TeX reads [ as the start of a length
    if token == r"\hline" and (not group.columns or group.command not in ("", r"\\")):
        return None

    owed = ARGUMENTS.get(token, token in SIZES)
    command = token if owed or token in _OPERATORS else _PLAIN
    group = group._replace(command=command, owed=int(owed), scripts="")
    if token == "{":
        return (*outer, group, Group("}"))
    if _is_side(token, "left"):
        return (*outer, group, Group(_RIGHT))
    if token == _ARRAY:
        return (*outer, group, Group(r"\end{array}", _ARRAY, owed=1))
    if token.startswith(r"\begin{"):
        columns = _COLUMNS.get(token, _MATRIX_COLUMNS)
        return (*outer, group, Group(token.replace("begin", "end", 1), columns=columns))
    return (*outer, group)


def read(tokens: Iterable[str]) -> Stack | None:
    """The stack after the tokens, or None if one is refused."""
    stack: Stack | None = START
    for token in tokens:
        stack = stack and advance(stack, token)
    return stack


def completion(stack: Stack) -> list[str]:
    """A few tokens that close everything that is open."""
    tokens: list[str] = []
    while not is_complete(stack):
        group = stack[-1]
        wanted = [".", "{"] if group.command in SIZES else ["{"]
        for token in wanted if group.owed else [group.closer, *"tmnp0c"]:
            if after := advance(stack, token):
                break
        assert after
        tokens.append(token)
        stack = after
    return tokens


def _take_argument(outer: Stack, group: Group, token: str) -> Stack | None:
    command, paid = group.command, group._replace(owed=group.owed - 1)
    if not group.scripts:
        if command in SIZES:
            return (*outer, paid) if token in DELIMITERS else None
        if command == _ARRAY or (command in LENGTH_COMMANDS and group.owed == ARGUMENTS[command]):
            spelled = Group("}", command, literal="")
            return (*outer, paid, spelled) if token == "{" else None
        if command == r"\sqrt" and token == "[":
            return (*outer, group._replace(command=_PLAIN), Group("]"))
    if token == "{":
        return (*outer, paid, Group("}"))
    return (*outer, paid) if advance(START, token) == (Group(command=_PLAIN),) else None


def _add_script(outer: Stack, group: Group, token: str) -> Stack | None:
    kind = "_" if token in SUBSCRIPTS else "'" if token == "'" else "^"
    taken = group.scripts.replace("'_", "^_")  # primes are a superscript, which must go on at once
    if kind == "'" and taken.endswith("'"):
        return (*outer, group)
    if kind.replace("'", "^") in taken:
        return None
    return (*outer, group._replace(owed=int(kind != "'"), scripts=taken + kind))


def _spell(outer: Stack, group: Group, text: str, token: str) -> Stack | None:
    if group.command == _ARRAY:
        if token == "}" and text:
            return (*outer[:-1], Group(r"\end{array}", columns=len(text)))
        text += token.strip("|")
        return (*outer, group._replace(literal=text)) if token in ("l", "c", "r", "|") else None
    if token == "}":
        return outer if _LENGTH.fullmatch(text) else None
    fits = any(_LENGTH.fullmatch(text + token + ending) for ending in _LENGTH_ENDINGS)
    return (*outer, group._replace(literal=text + token)) if fits else None


def _is_side(token: str, side: str) -> bool:
    """Whether this is `\\left(`, say, and not `\\leftarrow`."""
    return token.startswith(side, 1) and not token[len(side) + 1 :].isalpha()


def _closes(token: str) -> bool:
    return token == "}" or token.startswith(r"\end{") or _is_side(token, "right")
