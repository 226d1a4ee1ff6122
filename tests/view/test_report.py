"""Which records go where, without a browser."""

import json
import random
import re

import pytest

from gentool.commands.view import view
from gentool.records import GentoolError
from gentool.view import report
from gentool.view.marks import Span, cut, differences


def tabs_in(page):
    [data] = re.findall(r'<script type="application/json" id="data">(.*?)</script>', page)
    return {tab["name"]: tab["cards"] for tab in json.loads(data)}


def test_runs_cover_exactly_their_spans():
    text, draw = "a😀 b\nc中d", random.Random(0)
    for _ in range(100):
        bounds = [sorted(draw.choices(range(len(text) + 1), k=2)) for _ in range(3)]
        runs = cut(text, [Span(start=start, end=end) for start, end in bounds])
        assert "".join(run for run, _ in runs) == text
        assert [sorted(marks) for run, marks in runs for _ in run] == [
            [place for place, (start, end) in enumerate(bounds) if start <= at < end]
            for at in range(len(text))
        ]


@pytest.mark.parametrize(
    ("text", "other", "changed"),
    [
        ("A big red dog.", "A cat.", ["big red dog"]),
        ("我喜欢猫", "我喜欢狗", ["猫"]),
        ("a", "a b", []),
    ],
)
def test_differences_are_whole_words(text, other, changed):
    assert [run for run, marks in differences(text, other) if marks] == changed


def test_a_record_goes_to_every_view_that_it_suits(samples):
    both = samples.segmented() | samples.checked()
    assert list(tabs_in(view([both]))) == ["facts", "segments", "templates"]


def test_a_phrase_finds_its_own_cell_among_those_of_its_field():
    table = [["Ann", "born", "Oslo"], ["Bob", "born", "Rome"], ["Bob", "job", "cook"]]
    phrases = [("Bob", "entity"), (" Rome", "born")]
    record = {"table": table, "segments": [{"text": t, "field": f} for t, f in phrases]}
    [card] = tabs_in(view([record | {"omitted": [["Ann", "born", "Oslo"]]}]))["segments"]
    assert [cells for *_, cells in card["phrases"]] == [[1, 2], [1]]
    assert card["table"]["states"] == {"omitted": [0]}


def test_a_pattern_keeps_its_escapes_and_wordings():
    [card] = tabs_in(view([{"id": 1, "pattern": r"\{{a\=b} is {kids=kid friendly}."}]))["templates"]
    expected = [["{", None], ["", "a=b"], [" is ", None], ["kid friendly", "kids"], [".", None]]
    assert card["parts"] == expected


@pytest.mark.parametrize(
    "keys",
    [
        {"sentences": ["the user's own"]},
        {"sentences": [{"start": 0, "end": 99}]},
        {"facts": 3},
        {"sentences": [{"start": 0, "end": 1, "score": "nan"}]},
        {"segments": [{"text": 1}]},
        {
            "trace": [
                {"steps": [{"text": "", "probability": 1, "attention": [1], "alternatives": []}]}
            ]
        },
    ],
)
def test_a_key_of_another_shape_is_reported_and_its_record_is_still_shown(keys, caplog):
    page = view([{"text": "in", "output": "out"} | keys])
    assert list(tabs_in(page)) == ["outputs"]
    assert "1 record could not go under" in caplog.text
    assert "1 record could not go under" in page


def test_the_size_of_a_page_is_limited(samples, monkeypatch, caplog):
    monkeypatch.setattr(report, "MAX_BYTES", 8000)
    tabs = tabs_in(view([samples.summarised(), samples.summarised(), samples.answered()]))
    assert {name: len(cards) for name, cards in tabs.items()} == {"summaries": 1}
    assert "first 1 of 3 records and leaves out 2" in caplog.text


def test_nothing_to_show_is_an_error():
    with pytest.raises(GentoolError, match="no records to show"):
        view([])


def test_the_template_commands_feed_the_page(gentool):
    from gentool.commands.eval_extractive import Evaluation
    from gentool.commands.generate import generate
    from gentool.commands.info import list_templates

    texts = generate([{"name": "Aromi", "food": "Thai", "priceRange": "cheap"}], template=1)
    result = gentool("view", stdin=[*Evaluation().annotate(texts), *list_templates()])
    tabs = tabs_in(result.stdout)
    assert result.stderr == ""
    assert tabs["segments"][0]["table"]["states"] == {"omitted": [2]}
    assert tabs["facts"][0]["counts"] == {"supported": 2, "omitted": 1}
    assert [(card["template"], card["uses"]) for card in tabs["templates"][:2]] == [(1, 1), (2, 0)]


def test_files_and_folders_from_the_shell(gentool, tmp_path, training):
    (file := tmp_path / "<b>.jsonl").write_text('{"n": 12.50}\nplain\n{"n": 3}\n')
    assert f"{file}:2: 'plain' is plain text" in gentool("view", file, status=1).stderr
    result = gentool("view", file, training, "--on-error", "keep", "--limit", 2)
    tabs = tabs_in(result.stdout)
    assert [card["numbers"] for card in tabs["records"]] == [[["n", "12.50"]], []]
    assert tabs["records"][1]["tags"] == ["failed"]
    assert tabs["training"][0]["stages"][0]["valid"] == [[50, 4.25], [100, 2.5]]
    assert "first 2 of 3 records and leaves out 1; raise --limit" in result.stderr
    assert "<b>" not in result.stdout
