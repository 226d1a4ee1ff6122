import random
import shutil

import pytest

from gentool.latex.grammar import START, advance, completion, read
from gentool.latex.remix import Remixer, is_whole
from gentool.latex.rendering import render
from gentool.latex.tokens import join, tokenize
from gentool.records import RecordError


@pytest.mark.parametrize(
    "formula",
    [
        r"\sqrt[3]{x_i^2} + f''_a + \sum\limits_k \Big( \frac 1 2",
        r"\left\{ \begin{array}{c|l} a & b \\ \hline c \end{array} \right.",
        r"a \hspace{-.5em} \leftarrow [0, 1)",
    ],
)
def test_accepted(formula):
    assert is_whole(tokenize(formula))


@pytest.mark.parametrize(
    "formula",
    [
        *("{x", "x}", "x^", "x^2^3", "x^2'", "a & b", r"\frac{a}", r"x\limits_1", r"\big x"),
        r"\left( {x \right) }",
        r"\begin{matrix} x \end{array}",
        r"\begin{array}{c} a & b \end{array}",
        r"\hspace{1}",
    ],
)
def test_refused(formula):
    assert not is_whole(tokenize(formula))


def test_completion_closes_from_the_inside_out():
    stack = read(tokenize(r"\left( \begin{matrix} \frac{x^"))
    assert " ".join(completion(stack)) == r"{ } } { } \end{matrix} \right."


@pytest.mark.skipif(not shutil.which("dvipng"), reason="needs TeX")
def test_tex_compiles_random_walks_through_the_grammar():
    tokens = tokenize(
        r"x 1 c m ( [ ] { { } } ^ _ ' & \\ \frac \sqrt \mathrm \sum \limits \big \left( \right) "
        r"\hspace \begin{array} \end{array} \begin{cases} \end{cases}"
    )
    chance, formulas = random.Random(0), []
    for _ in range(200):
        stack, said = START, []
        for _ in range(chance.randint(1, 14)):
            said.append(chance.choice([token for token in tokens if advance(stack, token)]))
            stack = advance(stack, said[-1])
        formulas.append(join(said + completion(stack)))
    results = zip(formulas, render(formulas), strict=True)
    assert [(text, str(each)) for text, each in results if isinstance(each, RecordError)] == []


def test_remixes_are_new_and_whole_and_keep_their_words():
    given = [
        r"\frac{a+1}{b}=c^{2}",
        r"\mathrm{Tr}(x_{i}-y)+\sqrt{z}",
        r"p^{q_{3}}-\left(r+s\right)",
    ]
    remixer, chance = Remixer([tokenize(formula) for formula in given]), random.Random(0)
    remixes = [remixer.draw(chance) for _ in range(200)]
    assert len(set(map(tuple, remixes))) > 150
    assert min(map(len, remixes)) == 1
    assert all(map(is_whole, remixes))
    for text in map(" ".join, remixes):
        assert text.count(r"\mathrm") == text.count(r"\mathrm { T r }")
        assert text.count("(") == text.count(")")
