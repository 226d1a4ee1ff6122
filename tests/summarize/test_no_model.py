import json
import math
import subprocess
import sys

import pytest

from gentool.commands.preprocess import preprocess
from gentool.commands.score import score
from gentool.commands.summarize_extract import summarize_extract
from gentool.records import GentoolError, OnError

KEY_LAST = (
    "The morning was grey and still. A courier left parcels by reception.\n\n"
    "Engineers inspected the reactor. Someone mislaid an umbrella. A valve had cracked.\n\n"
    "Coolant pooled on the floor. Lunch arrived rather late. Regulators wanted a shutdown.\n\n"
    "Engineers ordered a reactor shutdown after the cracked valve leaked coolant."
)
METHODS = ["central", "luhn", "lead"]


def summary(text, **options):
    (record,) = summarize_extract([{"text": text}], **options)
    return record


def lines(text, **options):
    return summary(text, **options)["output"].splitlines()


@pytest.mark.parametrize("method", ["central", "luhn"])
@pytest.mark.parametrize("case", [str, str.upper, str.lower])
def test_the_key_sentence_is_found_at_the_end(method, case):
    assert lines(case(KEY_LAST), method=method, sentences=1) == [case(KEY_LAST.splitlines()[-1])]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("text", ["", " \n", "...", []])
def test_no_words_give_an_empty_summary(method, text):
    assert summary(text, method=method) == {"text": text, "output": "", "sentences": []}


@pytest.mark.parametrize("method", METHODS)
def test_stop_words_alone_are_still_summarised(method):
    assert lines("It is. So are we.", method=method) == ["It is.", "So are we."]


def test_ten_thousand_words_are_all_read():
    filler = " ".join(f"A{n} b{n} c{n} d{n} e{n}." for n in range(2000))
    key = "Floods closed the harbour bridge."
    text = f"{filler} {'Floods came. The harbour shut. A bridge closed. ' * 2}{key}"
    assert lines(text, sentences=1) == [key]


def test_text_with_no_full_stops_is_still_shortened():
    record = summary(" ".join(f"word{n % 700}" for n in range(3000)))
    assert len(record["sentences"]) == 3 and len(record["output"]) < 800


def test_offsets_give_the_exact_characters_in_order():
    text = "🎉  Cats   chase\nmice.\n\n\n\nMice fear 🐈 cats. Rain fell.\r\n\r\nCats catch mice!"
    record = summary(text)
    spans = [(each["start"], each["end"]) for each in record["sentences"]]
    assert len(spans) == 3 and spans == sorted(spans)
    assert record["output"] == "\n".join(text[start:end] for start, end in spans)


def test_several_documents_share_a_summary_without_repeats():
    texts = [
        "The storm closed the harbour on Monday. Ferries stayed in.",
        "",
        "A storm closed the harbour on Monday, police said. Ferries resume on Friday.",
    ]
    record = summary(texts)
    found = [texts[each["document"]][each["start"] : each["end"]] for each in record["sentences"]]
    assert found == record["output"].splitlines()
    assert len(found) == 3 and record["output"].count("storm") == 1


def test_only_lead_repeats_itself():
    text = "Cats chase mice. Cats chase mice. CATS CHASE MICE! Dogs bark."
    assert lines(text) == lines(text, method="luhn") == ["Cats chase mice.", "Dogs bark."]
    assert lines(text, method="lead", sentences=2) == ["Cats chase mice."] * 2


def test_a_near_repeat_only_makes_up_the_number():
    text = "Reactor one leaked hot coolant. Reactor two leaked hot coolant. Birds sang."
    assert lines(text, sentences=2) == ["Reactor one leaked hot coolant.", "Birds sang."]
    assert len(lines(text, sentences=3)) == 3 and len(lines(text, threshold=0)) == 2


def test_a_heading_does_not_displace_a_sentence():
    text = "# Solar power\n\nSolar power grew fast this year. Panels make power. Solar is cheap."
    assert lines(text, sentences=1) == ["Solar power grew fast this year."]


def bm25(count, length):
    return count / (count + 1.5 * (0.25 + 0.75 * length / 3))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [(3 + 3 + 1) / 3, (3 + 1) / 4, 2 / 2]),
        ({"keep_stop_words": True}, [7 / 3, (2 + 3 + 2 + 1) / 4, 2 / 2]),
        (
            {"weights": "tfidf"},
            [
                (6 * math.log(2.5) + math.log(4)) / 3,
                (3 * math.log(2.5) + math.log(4)) / 4,
                math.log(4),
            ],
        ),
        (
            {"weights": "bm25"},
            [
                (3 * math.log(4 / 2.5) * bm25(2, 3) + math.log(4 / 1.5) * bm25(1, 3)) / 3,
                (3 * math.log(4 / 2.5) + math.log(4 / 1.5)) * bm25(1, 4) / 4,
                math.log(4 / 1.5) * bm25(1, 2),
            ],
        ),
    ],
)
def test_luhn_scores_as_worked_by_hand(options, expected):
    record = summary("Cats fight cats. The cat, the dog. Birds sing.", method="luhn", **options)
    scores = [each["score"] for each in record["sentences"]]
    assert scores == pytest.approx([each / max(expected) for each in expected], abs=1e-4)


@pytest.mark.parametrize("method", METHODS)
def test_limits(method):
    assert len(lines(KEY_LAST, method=method, ratio=1)) == 9
    assert len(lines(KEY_LAST, method=method, sentences=5)) == 5
    assert len(lines(KEY_LAST, method=method, ratio=0.45)) == 4
    assert len(lines(KEY_LAST, method=method, ratio=0.01)) == 1
    assert len(lines(KEY_LAST, method=method, ratio=0.9, sentences=2)) == 2
    assert 10 < len(summary(KEY_LAST, method=method, words=20)["output"].split()) <= 20


@pytest.mark.parametrize("method", METHODS)
def test_a_threshold_takes_every_sentence_that_reaches_it(method):
    text = "Cats chase mice daily. Mice eat old cheese. Dogs fear cats often. It is. Cats nap well."
    everything = summary(text, method=method, ratio=1)["sentences"]
    above = [each for each in everything if each["score"] >= 0.24]
    assert len(above) == 4
    assert summary(text, method=method, threshold=0.24)["sentences"] == above


def test_a_summary_that_the_limits_leave_empty_is_reported(caplog):
    assert lines(KEY_LAST, words=2) == []
    assert "1 text got an empty summary" in caplog.text


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("天气不错。地震摧毁了桥梁。午饭很晚。地震以后桥梁关闭，救援开始。救援队到达。", "地震"),
        ("Es ist kalt. Der Streik trifft die Bahnen. Die Bahn steht im Streik still.", "Streik"),
    ],
)
def test_other_languages(text, key):
    (line,) = lines(text, sentences=1)
    assert key in line


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"ratio": 0}, "above 0"),
        ({"threshold": math.nan}, "from 0 to 1"),
        ({"sentences": 0}, "1 or more"),
        ({"weights": "bm25"}, "--method luhn"),
        ({"model": "m", "method": "lead"}, "only one"),
        ({"model": "nowhere"}, "no such folder"),
        ({"method": "oracle"}, "no 'target'"),
    ],
)
def test_wrong_options(options, advice):
    with pytest.raises(GentoolError, match=advice):
        summary("A text.", **options)


def test_bad_records_keep_their_place():
    records = [{"text": "One."}, {"text": 5}, {"text": ["a", None]}, {}, {"text": "Two."}]
    results = list(summarize_extract(records, on_error=OnError(keep=True)))
    assert [each.get("output") for each in results] == ["One.", None, None, None, "Two."]
    assert all("'text'" in each["error"] for each in results[1:4])


def test_each_record_is_answered_at_once_on_one_line(start_gentool):
    process = start_gentool("summarize-extract", "--format", "text")
    for text, reply in [("Cats\nsleep. Dogs bark.", "Cats sleep. Dogs bark.\n"), ("", "\n")]:
        print(json.dumps({"text": text}), file=process.stdin, flush=True)
        assert process.stdout.readline() == reply


def test_torch_is_not_imported():
    command = [sys.executable, "-X", "importtime", "-m", "gentool", "summarize-extract"]
    done = subprocess.run(command, input='{"text": "Hi."}', capture_output=True, text=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert '"output": "Hi."' in done.stdout and "sentencex" in imported and "torch" not in imported


def test_the_default_beats_the_first_sentences_on_news(data):
    stories = list(preprocess("cnndm", [data / "cnndm/val.jsonl.bz2"]))[:400]
    central, lead = (
        score(summarize_extract(stories, method=method), ["rouge"])["rouge1"]
        for method in ("central", "lead")
    )
    assert central > lead + 0.5
