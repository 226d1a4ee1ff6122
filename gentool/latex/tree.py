"""A formula's layout as a tree, and its one plain spelling, as CROHME's tokens have it."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from gentool.latex.commands import ARGUMENTS, SIZES, SPACES, SUBSCRIPTS, SUPERSCRIPTS
from gentool.latex.tokens import TEXT_COMMANDS, commands, tokenize
from gentool.records import RecordError

_MAX_DEPTH = 50
_SYNONYMS = {
    r"\lt": "<", r"\gt": ">", r"\le": r"\leq", r"\ge": r"\geq", r"\ne": r"\neq",
    r"\to": r"\rightarrow", r"\dots": r"\ldots", r"\lbrack": "[", r"\rbrack": "]",
    r"\lbrace": r"\{", r"\rbrace": r"\}", r"\vert": "|", r"\mid": "|",
    r"\dfrac": r"\frac", r"\tfrac": r"\frac",
}  # fmt: skip
# What a pen cannot show.
_UNSEEN = (SPACES | SIZES | TEXT_COMMANDS).union(
    "$", commands("limits nolimits displaystyle left. right. mathrm mathit rm vtop")
)
_SPELLED = (r"\log", r"\lim", r"\sin", r"\cos")
_SIDE = re.compile(r"^\\(?:left|right)(?![a-zA-Z])")
_GLUED = re.compile(r"(\\[lg]t)(?=[a-zA-Z](?![a-zA-Z]))")  # CROHME has "\ltN" for "< N"


@dataclass
class Atom:
    """A symbol with whatever hangs on it."""

    symbol: str  # empty where scripts have no base
    arguments: list["Row"] = field(default_factory=list)
    index: "Row | None" = None  # of a root
    below: "Row | None" = None
    above: "Row | None" = None


Row = list[Atom]


def normalize(formula: str) -> str:
    """Tokens with braces round every argument and nowhere else, subscripts first, no spacing."""
    return " ".join(spell(parse(formula)))


def parse(formula: str) -> Row:
    tokens = (token for token in tokenize(_GLUED.sub(r"\1 ", formula)) if token not in _UNSEEN)
    bare = (_SIDE.sub("", token) for token in tokens)
    queue = deque(_SYNONYMS.get(token, token) for token in bare if token)
    row = _row(queue, "}", 0)
    while queue:  # what follows a stray brace
        row += _row(queue, "}", 0)
    return row


def spell(row: Row) -> Iterator[str]:
    for atom in row:
        yield from [atom.symbol] if atom.symbol else "{}"
        if atom.index is not None:
            yield from ("[", *spell(atom.index), "]")
        for argument in atom.arguments:
            yield from ("{", *spell(argument), "}")
        for mark, script in (("_", atom.below), ("^", atom.above)):
            if script:
                yield from (mark, "{", *spell(script), "}")


def _row(queue: deque[str], closer: str, depth: int) -> Row:
    row: Row = []
    while queue and queue[0] != closer:
        if queue[0] in SUBSCRIPTS:
            queue.popleft()
            if not row or row[-1].below:
                row.append(Atom(""))
            row[-1].below = _item(queue, depth)
        elif queue[0] in SUPERSCRIPTS or queue[0] == "'":
            script = [Atom(r"\prime")] if queue.popleft() == "'" else _item(queue, depth)
            if not row and closer == "}" and depth and script == [Atom(r"\prime")]:
                row += script  # as in f^{'}
                continue
            if not row or any(atom.symbol != r"\prime" for atom in row[-1].above or ()):
                row.append(Atom(""))
            row[-1].above = (row[-1].above or []) + script
        elif queue[0] == "}":  # inside an index that was never closed
            return row
        else:
            row += _item(queue, depth)
    if queue:
        queue.popleft()
    return _with_functions(row)


def _item(queue: deque[str], depth: int) -> Row:
    """A group's content, or one symbol with its arguments."""
    if depth > _MAX_DEPTH:
        raise RecordError(f"the formula is nested over {_MAX_DEPTH} deep; simplify it")
    if not queue or queue[0] == "}":
        return []
    token = queue.popleft()
    if token == "{":
        return _row(queue, "}", depth + 1)
    atom = Atom(token)
    if token == r"\sqrt" and queue and queue[0] == "[":
        queue.popleft()
        atom.index = _row(queue, "]", depth + 1)
    count = 1 if token == r"\begin{array}" else ARGUMENTS.get(token, 0)
    atom.arguments = [_item(queue, depth + 1) for _ in range(count)]
    return [atom]


def _with_functions(row: Row) -> Row:
    """The row with `l o g` as `\\log`: in ink they are the same."""
    for start in range(len(row) - 3, -1, -1):
        *first, last = row[start : start + 3]
        name = "\\" + "".join(atom.symbol for atom in (*first, last))
        if len(first) == 2 and name in _SPELLED and not any(a.below or a.above for a in first):
            row[start : start + 3] = [Atom(name, below=last.below, above=last.above)]
    return row
