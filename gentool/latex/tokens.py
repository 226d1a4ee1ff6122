"""LaTeX as tokens, in the convention of im2latex: `\\left(` and `\\begin{array}` are one each."""

import re
from collections.abc import Iterable


def commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


SPACE = "\\"  # the control space, less the space that follows every token
TEXT_COMMANDS = commands("text textrm textit textbf textsf texttt textup textnormal mbox hbox")
LENGTH_COMMANDS = commands("hspace vspace raisebox")

_COMMAND = r"\\[a-zA-Z]+|\\\S"
_TOKEN = re.compile(
    rf"""\\(?:left|right)(?![a-zA-Z])\s*(?:{_COMMAND}|[^\s\\{{}}])
    | \\(?:begin|end)\s*\{{[a-zA-Z*\s]+\}}
    | \\operatorname\*
    | {_COMMAND} | \S""",
    re.VERBOSE,
)
_COMMENT = re.compile(r"(?<!\\)((?:\\\\)*)%.*")
_MATH_MODE = re.compile(r"\$\$(.*)\$\$|\$([^$]*)\$|\\\[(.*)\\\]|\\\((.*)\\\)", re.DOTALL)
_WORDS = re.compile(
    f"({'|'.join(map(re.escape, sorted(TEXT_COMMANDS)))})" + r"\s*\{([^{}\\]*\w\w[^{}\\]*)\}"
)


def bare(formula: str) -> str:
    """The formula without comments, or the marks of math mode around it."""
    formula = _COMMENT.sub(r"\1", formula).strip()
    inner = _MATH_MODE.fullmatch(formula)
    return "".join(inner.groups("")) if inner else formula


def tokenize(formula: str) -> list[str]:
    """The tokens of raw LaTeX, or of LaTeX that is tokenised already."""
    formula = bare(formula)
    formula = _WORDS.sub(lambda text: text[1] + "{" + text[2].replace(" ", "\\ ") + "}", formula)
    return ["".join(token.split()) for token in _TOKEN.findall(formula)]


def join(tokens: Iterable[str]) -> str:
    """The tokens with spaces between, but where TeX would mind: in lengths, text and primes."""
    parts: list[str] = []
    depth, previous = 0, ""  # of the braces of a length or a text
    for token in tokens:
        if depth:
            depth += (token == "{") - (token == "}")
            needs_space = previous == SPACE or (previous[0] == "\\" and previous[1:].isalpha())
            parts.append(" " * needs_space + token)
        else:
            depth = token == "{" and (previous in TEXT_COMMANDS or previous in LENGTH_COMMANDS)
            parts.append(token if previous == "'" and token in ("'", "^") else " " + token)
        previous = token
    while parts and parts[-1] == " " + SPACE:  # it would escape whatever ends the formula
        parts.pop()
    return "".join(parts).lstrip()
