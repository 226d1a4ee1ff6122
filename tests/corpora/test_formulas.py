import gzip
import random
import shutil
import tarfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from gentool.commands.preprocess import preprocess
from gentool.corpora.glyphs import Font
from gentool.corpora.handwriting import Hand
from gentool.images.blots import blot_boxes
from gentool.latex.tree import parse
from gentool.records import GentoolError, OnError

KEEP = OnError(keep=True)
INKML = """<ink xmlns="http://www.w3.org/2003/InkML">
<annotation type="truth">$x^1-1$</annotation>
<trace id="0">0 0 7, 100 100 8</trace><trace id="1">0 100,
100 0</trace>
<trace id="2">130 -80, 140 0</trace><trace id="3">200 50, 300 51</trace>
<trace id="4">350 0, 360 100</trace>
<traceGroup><annotation type="truth">Segmentation</annotation>
<traceGroup><annotation type="truth">x</annotation>
<traceView traceDataRef="0"/><traceView traceDataRef="1"/></traceGroup>
<traceGroup><annotation type="truth">-</annotation><traceView traceDataRef="3"/></traceGroup>
<traceGroup><annotation type="truth">1</annotation><traceView traceDataRef="4"/></traceGroup>
</traceGroup></ink>"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("ink").mkdir()
    Path("ink/a.inkml").write_text(INKML)
    return tmp_path


def blots(record):
    return len(blot_boxes(np.asarray(Image.open(record["image"])) < 200))


def test_inkml(folder):
    (record,) = preprocess("inkml", ["ink"], images="out")
    assert (record["id"], record["target"], record["handwritten"]) == ("a", "x ^ { 1 } - 1", True)
    assert Path(record["image"]).parent == folder / "out"
    assert blots(record) == 4


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (INKML[:200], "not valid XML"),
        ("<ink/>", "no <trace>"),
        (INKML.replace("130 -80", "130"), "not points"),
        (INKML.replace("300 51", "3e9 51"), "symbols across"),
    ],
    ids=range(4),
)
def test_a_bad_inkml_file_is_named_and_may_be_kept(folder, content, fault):
    Path("ink/0.inkml").write_text(content)
    with pytest.raises(GentoolError, match=f"0.inkml: .*{fault}"):
        list(preprocess("inkml", ["ink"], images="out"))
    bad, good = preprocess("inkml", ["ink"], images="out", on_error=KEEP)
    assert fault in bad["error"]
    assert good["id"] == "a"


def test_images_need_a_folder(folder):
    with pytest.raises(GentoolError, match="--images"):
        list(preprocess("inkml", ["ink"]))


def test_normalised_truth_agrees_with_the_tokens_of_crohme_2014(data, tmp_path):
    with gzip.open(data / "crohme/test2014-tokens.txt.gz", "rt") as lines:
        tokens = dict(line.strip().split("\t") for line in lines)
    records = list(preprocess("inkml", [data / "crohme/test2014.inkml.tar.bz2"], images=tmp_path))
    agree = sum(record["target"] == tokens[record["id"]] for record in records)
    assert (len(records), agree >= 972) == (986, True)


def test_im2latex_from_a_folder_an_archive_or_a_list(folder):
    Path("formulas.txt").write_text("".join(f"x _ {n}\n" for n in range(11)))
    Path("pictures").mkdir()
    for n in range(11):
        Image.new("L", (n + 1, 1)).save(f"pictures/{n}.png")
    with tarfile.open("pictures.tar.gz", "w:gz") as archive:
        archive.add("pictures")
    Path("test.lst").write_text("4.png 2\n7 1 basic\n")

    def read(*paths):
        records = preprocess("im2latex", paths, images="out")
        return [(Image.open(each["image"]).width - 1, each["target"]) for each in records]

    expected = [(n, f"x _ {n}") for n in range(11)]
    assert read("formulas.txt", "pictures") == read("pictures.tar.gz", "formulas.txt") == expected
    assert read("formulas.txt", "pictures", "test.lst") == [(4, "x _ 2"), (1, "x _ 7")]
    Path("pictures/3.png").unlink()
    with pytest.raises(GentoolError, match=r"formulas.txt:4: .*3\.png"):
        read("formulas.txt", "pictures")


@pytest.mark.skipif(not shutil.which("dvipng"), reason="needs TeX")
def test_latex_is_typeset(folder):
    Path("f.txt").write_text("x \\quad y\n\n\\frac{1}\n1=1\n")
    first, bad, last = preprocess("latex", ["f.txt"], images="out", on_error=KEEP)
    assert (first["target"], blots(first), blots(last)) == (r"x \quad y", 2, 4)
    assert bad["error"].startswith("f.txt:3: the formula does not compile")


def test_handwriting_is_laid_out(folder):
    font = Font("ink")
    for seed in range(20):
        strokes = Hand(font, random.Random(seed)).write(parse(r"\frac{1}{1} 1_1^1"))
        over, bar, under, base, above, below = (stroke.mean(0) for stroke in strokes)
        assert over[1] < bar[1] < under[1]
        assert bar[0] < base[0] < min(above[0], below[0])
        assert above[1] < base[1] < below[1]


def test_handwritten_remixes_repeat_under_a_seed_and_use_only_known_symbols(folder):
    Path("f.txt").write_text("x^1-1\n1-x_{x}\n\\alpha-x\n")

    def make(**options):
        return list(preprocess("latex", ["f.txt"], images="out", handwriting="ink", **options))

    records = make(remix=12)
    assert records == make(remix=12) != make(remix=12, seed=1)
    assert len(records) == 12
    assert {token for each in records for token in each["target"].split()} <= set("x1-^_{}")
    with pytest.raises(GentoolError, match=r"f.txt:3: nobody wrote \\alpha"):
        make()


def test_every_formula_of_crohme_2013_has_its_truth(data, tmp_path):
    records = preprocess("inkml", [data / "crohme/test2013.inkml.tar.bz2"], images=tmp_path)
    assert sum("target" in record for record in records) == 671
