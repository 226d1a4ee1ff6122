"""Which formulas may reach TeX: those made only of commands that are known to just typeset.

No command on the list defines, loops, reads or writes, so a formula can touch neither the machine
nor the others in its batch.
"""

import re
import subprocess
from functools import cache
from pathlib import Path

from gentool.latex.commands import ARGUMENTS, BIG_OPERATORS, DELIMITERS, FUNCTIONS, SIZES
from gentool.latex.tokens import commands
from gentool.records import RecordError

MAX_CHARACTERS = 5000

_MACROS = commands("""
    begin end left right middle limits nolimits over atop choose brace brack buildrel cfrac dbinom
    tbinom substack sideset xrightarrow xleftarrow sp sb not hline cline vline multicolumn cr
    nonumber notag tag eqno displaystyle textstyle scriptstyle scriptscriptstyle
    rm bf it sf tt sl sc em emph cal mit boldmath unboldmath pmb mathnormal textsl textsc ensuremath
    tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge
    quad qquad enspace enskip thinspace negthinspace hfill hfil hss space kern mkern hskip mskip
    vskip smallskip medskip bigskip raise lower rule strut mathstrut makebox framebox lefteqn
    mathopen mathclose mathpunct mathinner protect relax nobreak allowbreak
    dots ldots cdots vdots ddots dotsb dotsc dotsi dddot ne neq notin le ge to gets iff implies
    impliedby land lor lnot owns mapsto longmapsto longrightarrow longleftarrow longleftrightarrow
    Longrightarrow Longleftarrow Longleftrightarrow hookrightarrow hookleftarrow rightleftharpoons
    overleftrightarrow underrightarrow underleftarrow cong doteq models bowtie hbar surd angle colon
    bmod mod pod lg hom Pr idotsint iiiint lvert rvert lVert rVert slash dag ddag S P pounds
    copyright checkmark Box Diamond l L o O i j ae AE oe OE aa AA ss b c d t u v H
""")
_ENVIRONMENT = re.compile(
    "(sub)?array|([pbBvV]|small)?matrix|cases|aligned(at)?|gathered|split|tabular"
)
_SYMBOL_FILES = ("fontmath.ltx", "amsfonts.sty", "amssymb.sty", "amsmath.sty")
_SYMBOL = re.compile(r"DeclareMath(?:Symbol|Delimiter|Accent)\s*\{(\\[a-zA-Z]+)\s*\}")
_PIECE = re.compile(r"\\(?:begin|end)(?![a-zA-Z])\s*(?:\{([^{}]*)\})?|\\[a-zA-Z]+|\\.|[{}]")


def vet(formula: str) -> None:
    """Raise a RecordError unless the formula, one line with no comment, is safe to typeset."""
    if len(formula) > MAX_CHARACTERS:
        raise RecordError(f"the formula is over {MAX_CHARACTERS:,} characters; split it")
    if odd := re.search(r"\^\^|[^ -~]", formula):  # TeX reads ^^5c as a backslash
        raise RecordError(f"the formula holds {odd[0]!r}; write it with LaTeX's commands")
    depth = 0
    for piece in _PIECE.finditer(formula):
        name = piece[0]
        depth += (name == "{") - (name == "}")
        if depth < 0:
            break
        if re.match(r"\\(?:begin|end)(?![a-zA-Z])", name):
            known = bool(_ENVIRONMENT.fullmatch(piece[1] or ""))
        else:
            known = name in _known_commands() if name[1:].isalpha() else name not in (r"\[", r"\]")
        if not known:
            raise RecordError(f"{name} is not allowed; keep to amsmath's and amssymb's notation")
    if depth:
        raise RecordError("the formula's braces do not balance; mend them")


@cache
def _known_commands() -> frozenset[str]:
    found = subprocess.run(["kpsewhich", *_SYMBOL_FILES], capture_output=True, text=True)
    sources = (Path(path).read_text("latin-1") for path in found.stdout.splitlines())
    symbols = frozenset(name for source in sources for name in _SYMBOL.findall(source))
    return symbols.union(_MACROS, ARGUMENTS, BIG_OPERATORS, DELIMITERS, FUNCTIONS, SIZES)
