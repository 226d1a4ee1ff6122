import gzip

import pytest

from gentool.latex.tokens import join, tokenize
from gentool.latex.tree import normalize
from gentool.records import RecordError


@pytest.mark.parametrize(
    ("raw", "tokens"),
    [
        (r"\frac12+x_{10}", r"\frac 1 2 + x _ { 1 0 }"),
        (r"\left (a\right\} \leftarrow", r"\left( a \right\} \leftarrow"),
        (r"\begin {array}{cc}a&b\\\end{array}", r"\begin{array} { c c } a & b \\ \end{array}"),
        (r"$$a\,b\ c$$", r"a \, b \ c"),
        (r"\[ 5\% \] % a comment", r"5 \%"),
        (r"\text{if x}", r"\text { i f \ x }"),
    ],
)
def test_tokens(raw, tokens):
    assert tokenize(raw) == tokenize(tokens) == tokens.split()


@pytest.mark.parametrize(
    ("tokens", "text"),
    [
        (r"a \hspace { 1 . 5 c m } b", r"a \hspace {1.5cm} b"),
        (r"\textrm { i f \ \bf x } y", r"\textrm {if\ \bf x} y"),
        ("x . \\", "x ."),
    ],
)
def test_join_leaves_no_space_that_tex_would_read(tokens, text):
    assert join(tokens.split()) == text


@pytest.mark.parametrize(
    ("raw", "plain"),
    [
        (r"$x^2_i$", "x _ { i } ^ { 2 }"),
        (r"{\frac1{{n}}} \le \mbox{A}", r"\frac { 1 } { n } \leq A"),
        (r"\left[\sqrt[3]x\right]", r"[ \sqrt [ 3 ] { x } ]"),
        (r"\sum\limits_{k}\, log_2 k", r"\sum _ { k } \log _ { 2 } k"),
        ("f''+g^{'}", r"f ^ { \prime \prime } + g ^ { \prime }"),
        (r"a\ltN}+{b", "a < N + b"),
    ],
)
def test_normalize(raw, plain):
    assert normalize(raw) == normalize(plain) == plain


def test_endless_nesting_is_refused():
    with pytest.raises(RecordError, match="nested"):
        normalize("{" * 5000)


def test_the_tokens_of_im2latex_come_back(data):
    with gzip.open(data / "im2latex/val-formulas.txt.gz", "rt") as lines:
        kept = [tokenize(line) == line.split() for line in lines]
    assert sum(kept) > 0.995 * len(kept)  # but for its token "--", which is two here
