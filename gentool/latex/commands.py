"""What TeX expects after each of its common commands."""

from gentool.latex.tokens import LENGTH_COMMANDS, SPACE, TEXT_COMMANDS, commands

SUBSCRIPTS = frozenset({"_", r"\sb"})
SUPERSCRIPTS = frozenset({"^", r"\sp"})
GREEK = commands(
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi "
    "pi varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega "
    "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
FUNCTIONS = commands(
    "arccos arcsin arctan arg cos cosh cot coth csc deg det dim exp gcd inf ker lim liminf limsup "
    "ln log max min sec sin sinh sup tan tanh"
)
BIG_OPERATORS = commands(
    "sum prod coprod int iint iiint oint bigcap bigcup bigoplus bigotimes bigsqcup bigvee bigwedge"
)
SIZES = commands(
    " ".join(size + side for size in ("big", "Big", "bigg", "Bigg") for side in ("", *"lmr"))
)
DELIMITERS = frozenset("()[]|./<>") | commands(
    "{ } | langle rangle lbrace rbrace lbrack rbrack lceil rceil lfloor rfloor vert Vert backslash "
    "uparrow downarrow"
)
_ACCENTS = commands(
    "acute bar breve check ddot dot grave hat tilde vec widehat widetilde overline underline "
    "overbrace underbrace overleftarrow overrightarrow"
)
_STYLES = commands(
    "mathbb mathbf mathcal mathfrak mathit mathrm mathsf mathtt boldsymbol operatorname "
    "operatorname* mathop mathbin mathord mathrel phantom hphantom vphantom smash boxed fbox "
    "llap rlap pmod label"
)
ARGUMENTS = dict.fromkeys(
    _ACCENTS | _STYLES | TEXT_COMMANDS | LENGTH_COMMANDS | {r"\sqrt"}, 1
) | dict.fromkeys(commands("frac dfrac tfrac binom stackrel overset underset raisebox"), 2)
SPACES = frozenset({SPACE, "~"}) | commands(", ; : ! quad qquad")
_INKLESS = (
    frozenset({"", "{", "}", "&", r"\\", r"\left.", r"\right."})
    | commands("limits nolimits displaystyle textstyle cal bf rm it sf stackrel nonumber")
).union(SUBSCRIPTS, SUPERSCRIPTS, SPACES, SIZES, _STYLES, TEXT_COMMANDS, LENGTH_COMMANDS)


def is_drawn(token: str) -> bool:
    """Whether the token leaves ink of its own, and does not just place or style others."""
    return token not in _INKLESS and not token.startswith((r"\begin{", r"\end{"))
