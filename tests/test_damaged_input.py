"""Every parser, on seeded mutations of a sound input: a result or a message, never a crash."""

import random
from contextlib import suppress

import pytest

from gentool.commands.preprocess import preprocess
from gentool.latex.grammar import completion, is_complete, read
from gentool.latex.tokens import join, tokenize
from gentool.latex.tree import normalize
from gentool.records import GentoolError, read_records
from gentool.records.codec import format_json, parse_record
from gentool.templates.template import Template
from gentool.text.accents import Composed
from gentool.text.dates import reorder_date
from gentool.text.numbers import find_numbers
from gentool.text.sentences import sentence_spans
from gentool.text.tokens import tokenize as words

import samples

TRIALS = 300
SPLINTERS = [*'"\\{}[]<>,;:|_^&.-\t\n\r\0 09eé²٣', "null", "1e999", "9" * 5000, "\ufeff", "\u0301"]
FILES = {
    "csv": ("in.csv", 'Title\n\nid,name,price,target\n1,Café,5.0,"A, b."\n2,Mill,,C.\n'),
    "tsv": ("in.tsv", "source\ttarget\nZwei.\tTwo.\n"),
    "documents": ("in.md", "# Title\n\n* [a](b) `c`\n\n| d | e |\n|---|---|\n| <b>f</b> | g |\n"),
    "cnndm": ("in.story", "It fell\n\nAll day.\n\n@highlight\n\nRain\n"),
    "e2e": ("in.csv", samples.e2e(2)),
    "inkml": ("in.inkml", samples.inkml(0)),
    "reuters": ("in.sgm", samples.reuters(2)),
    "rotowire": ("in.json", samples.rotowire(1)),
    "squad": ("in.json", samples.squad(1)),
    "webnlg": ("in.xml", samples.webnlg(2)),
    "wikibio": ("in.box", samples.wikibio(2)[0]),
}


def mutations(sound):
    chance = random.Random(0)
    for _ in range(TRIALS):
        text = sound
        for _ in range(chance.randint(1, 3)):
            start = chance.randrange(len(text) + 1)
            end = start + chance.choice([0, 1, 1, 3, 12])
            middle = chance.choice(["", text[start:end] * 2, *chance.sample(SPLINTERS, 3)])
            text = text[:start] + middle + text[end:]
        yield text


def outcomes(path, sound, read):
    """Whether each mutation was read. Its records must be ones that can be written."""
    for text in mutations(sound):
        path.write_text(text)
        try:
            records = list(read())
        except GentoolError as error:
            assert ";" in str(error)
            yield False
        else:
            assert [parse_record(format_json(record)) for record in records] == records
            yield True


@pytest.mark.parametrize("corpus", FILES)
def test_data_sets(corpus, tmp_path):
    name, sound = FILES[corpus]
    path, images = tmp_path / name, tmp_path if corpus == "inkml" else None
    seen = set(outcomes(path, sound, lambda: preprocess(corpus, [path], images=images)))
    assert seen == {True, False}


@pytest.mark.parametrize("sound", ['{"a": [1.50, "b"]}\n{}\n', '[\n{"a": {"b": "]"}},\n{}]'])
def test_records(sound, tmp_path):
    path = tmp_path / "in"
    assert True in set(outcomes(path, sound, lambda: read_records([path])))


@pytest.mark.parametrize("sound", ['"MR"\t"output"\n{mr}\tA.\n', '{{"0": "A."}}', "A.\n"])
def test_a_systems_outputs(sound, tmp_path):
    data, path = tmp_path / "data", tmp_path / "outputs"
    corpus = "squad" if sound[0] == "{" else "e2e"
    data.write_text(getattr(samples, corpus)(1))
    sound = sound.format(mr=next(samples.restaurants(1))[0])
    assert True in set(outcomes(path, sound, lambda: preprocess(corpus, [data], outputs=path)))


def test_the_list_that_pairs_formulas_with_images(tmp_path):
    (tmp_path / "formulas").write_text("x\ny\n")
    (tmp_path / "a.png").touch()
    paths = [tmp_path / "formulas", tmp_path, tmp_path / "list"]
    assert True in set(outcomes(paths[2], "a.png 1\n", lambda: preprocess("im2latex", paths)))


def test_patterns():
    for pattern in mutations(r"{name} is a {kind=kid friendly} pub [close to] {near}. A \{ {x}."):
        with suppress(GentoolError):
            for *clauses, end in Template(pattern).sentences:
                assert clauses and not end.field


def test_formulas():
    sound = (
        r"\left( \frac{a_1^2}{\sqrt[3]{b'}} \right) \begin{array}{cc} \text{if x} & 1 \end{array}"
    )
    for formula in mutations(sound):
        tokens = tokenize(formula)
        assert "".join(tokenize(join(tokens))).rstrip("\\") == "".join(tokens).rstrip("\\")
        assert normalize(formula).split().count("{") == normalize(formula).split().count("}")
        if stack := read(tokens):
            assert is_complete(read(tokens + completion(stack)))


def test_prose():
    sound = 'Dr. Zoë paid $1,200.50 on 3 May 1990. "Why?" she said.\n\n- twenty-one\n- a pair of'
    for text in mutations(sound):
        found = [text[start:end] for start, end in sentence_spans(text)]
        assert "".join("".join(found).split()) == "".join(text.split())
        tokens = words(text)
        assert "".join(text[slice(*span)] for span in tokens.spans) == "".join(text.split())
        assert all(0 <= n.first < n.stop <= len(tokens.words) for n in find_numbers(tokens))
        composed = Composed(text)
        for start, end in sentence_spans(composed.text):
            assert (
                Composed(text[slice(*composed.span(start, end))]).text == composed.text[start:end]
            )


def test_dates():
    for value in mutations("1990-05-03"):
        assert all(reorder_date(value).values())
