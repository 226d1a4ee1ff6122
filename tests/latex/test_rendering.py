import shutil

import numpy as np
import pytest

from gentool.commands.score import score
from gentool.latex import rendering
from gentool.latex.rendering import render
from gentool.records import GentoolError, RecordError

needs_tex = pytest.mark.skipif(not shutil.which("dvipng"), reason="needs TeX")


@pytest.fixture
def unvetted(monkeypatch):
    """Lets any formula through to TeX, whose own confinement is then on trial."""
    monkeypatch.setattr(rendering, "vet", lambda formula: None)


@needs_tex
def test_a_faulty_formula_harms_no_other():
    faulty = [r"\frac{a}", "{x", r"\left( x", r"\begin{array}{c} x", "a $ b", r"\rule{5m}{9}"]
    sound = [f"x_{number}" for number in range(len(faulty))]
    results = render([formula for pair in zip(faulty, sound, strict=True) for formula in pair])
    assert all(isinstance(each, RecordError) for each in results[::2])
    for among, alone in zip(results[1::2], render(sound), strict=True):
        assert np.array_equal(among, alone)


@needs_tex
@pytest.mark.parametrize(
    "formula",
    [
        *(r"\input{a}", r"\begin{input}{a}", r"\csname input\endcsname", "^^5cinput a"),
        *(r"\gdef\alpha{b}", r"\special{psfile=a}", r"\write18{true}", r"\] \[", "x" * 5001),
    ],
    ids=lambda formula: formula[:12],
)
def test_only_notation_reaches_tex(formula, monkeypatch):
    monkeypatch.delattr(rendering, "_typeset")
    assert isinstance(render([formula])[0], RecordError)


@needs_tex
def test_tex_itself_is_confined(unvetted, tmp_path):
    (tmp_path / "secret.tex").write_text("x")
    (reading,) = render([rf"\input{{{tmp_path}/secret.tex}}"])
    render([rf"\immediate\write18{{touch {tmp_path}/ran}}"])
    render([rf"\immediate\openout9={tmp_path}/written.tex \immediate\closeout9"])
    assert isinstance(reading, RecordError)
    assert [path.name for path in tmp_path.iterdir()] == ["secret.tex"]


@needs_tex
def test_an_endless_formula_is_stopped(unvetted, monkeypatch):
    monkeypatch.setattr(rendering, "SECONDS", 1)
    assert "time" in str(render([r"\def\a{\a}\a"])[0])


@needs_tex
def test_an_enormous_formula_is_refused():
    huge, sound = render([r"\rule{50cm}{50cm}", "x"])
    assert isinstance(huge, RecordError)
    assert not isinstance(sound, RecordError)


@needs_tex
def test_image_match():
    pairs = [
        ("x^2_i", "{ x } _ { i } ^ { 2 }"),  # the same
        (r"a \hspace{1cm} b", r"a \hspace { 1 c m } b"),
        (r"a \qquad b", "a b"),  # the same but for space
        ("x^2", "x^3"),
        (r"\frac{x", r"\frac{x"),
    ]
    scores = score([{"output": a, "target": b} for a, b in pairs], ["image-match"])
    keys = ("image_match", "image_match_unspaced", "compiles", "target_compiles")
    assert [scores[key] for key in keys] == [40, 60, 80, 80]


def test_missing_tex_is_explained(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(GentoolError, match="apt install"):
        render(["x"])
