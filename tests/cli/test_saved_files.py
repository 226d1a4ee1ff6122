"""Files as people save them give a clean file's result, or a message that names the cause."""

import gzip
import json
import resource
import subprocess
import sys
from pathlib import Path
from unicodedata import normalize

import pytest

from gentool.commands.eval_extractive import Evaluation
from gentool.commands.generate import generate
from gentool.commands.retrieve import retrieve
from gentool.commands.score import score_each
from gentool.commands.summarize_extract import summarize_extract
from gentool.images.ink import MAX_PIXELS
from gentool.records import GentoolError, limits, read_records

import samples

STORY = "Il pleuvait à Orléans. Zoë a réparé la vanne fêlée. La vanne fêlée fuyait. Voilà."
TABLE = {"name": "Café Zoë", "eatType": "pub", "familyFriendly": "yes", "customer rating": 5}
COMMANDS = {
    "generate": (generate, {"table": TABLE, "use_template": 17}, "output"),
    "flat tables": (generate, {"id": 1, **TABLE, "target": "A pub."}, "output"),
    "eval-extractive": (
        lambda records: Evaluation().annotate(records),
        {**TABLE, "output": "Café Zoë is a family friendly pub."},
        "coverage",
    ),
    "score": (
        lambda records: score_each(records, ["chrf"]),
        {"output": "Zoë a réparé", "target": ["Zoë a fêlé"]},
        "chrf",
    ),
    "summarize-extract": (
        lambda records: summarize_extract(records, sentences=1),
        {"text": STORY},
        "output",
    ),
    "retrieve": (
        lambda records: retrieve(records, [{"id": 1, "text": STORY}, {"id": 2, "text": "Non."}]),
        {"question": "fêlée?"},
        "passages",
    ),
}


def shouted(value):
    if isinstance(value, dict):
        return {key.upper(): shouted(item) for key, item in value.items()}
    return value.upper() if value in ("yes", "pub") else value


def as_floats(value):
    if isinstance(value, dict):
        return {key: as_floats(item) for key, item in value.items()}
    return float(value) if isinstance(value, int) else value


SAVINGS = [
    lambda records: "\ufeff" + samples.json_lines(records).replace("\n", "\r\n\r\n").rstrip(),
    lambda records: json.dumps(records, indent=2),
    lambda records: normalize("NFD", samples.json_lines(records)),
    lambda records: samples.json_lines(map(shouted, records)),
    lambda records: samples.json_lines(map(as_floats, records)),
]


@pytest.mark.parametrize("name", COMMANDS)
def test_every_saving_gives_the_clean_result(name, tmp_path):
    command, record, key = COMMANDS[name]
    paths = [tmp_path / str(n) for n in range(len(SAVINGS))]
    for path, save in zip(paths, SAVINGS, strict=True):
        path.write_bytes(save([record] * 2).encode())
    (clean,) = command([record])
    results = [normalize("NFC", str(result[key])) for result in command(read_records(paths))]
    assert results == [str(clean[key])] * 2 * len(SAVINGS)


def test_offsets_are_into_the_text_as_it_was_given():
    text = normalize("NFD", STORY)
    (result,) = summarize_extract([{"text": text}], sentences=2)
    assert result["text"] == text
    assert result["output"] == "\n".join(text[s["start"] : s["end"]] for s in result["sentences"])
    assert "Zoe\u0308" in result["output"]


def test_a_key_in_another_case_stays_and_never_overrules_the_exact_one(tmp_path):
    (tmp_path / "in").write_text('{"ID": 7, "Text": "a"}\n{"Text": "a", "text": "b"}\n')
    assert list(read_records([tmp_path / "in"])) == [
        {"ID": 7, "Text": "a", "id": 7, "text": "a"},
        {"Text": "a", "text": "b"},
    ]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("format", ["jsonl", "text"])
def test_another_encoding_is_refused_until_it_is_named(gentool, tmp_path, encoding, format):
    content = samples.json_lines([{"text": "Zoë paid."}]) if format == "jsonl" else "Zoë paid.\n"
    (tmp_path / "in").write_bytes(content.encode(encoding))
    line = "summarize-extract", tmp_path / "in", "--input-format", format, "--format", "text"
    refused = gentool(*line, status=1)
    assert not refused.stdout
    assert "in:1: not utf-8 text; give the file's --encoding" in refused.stderr
    assert gentool(*line, "--encoding", encoding).stdout == "Zoë paid.\n"


def test_questions_and_documents_have_an_encoding_each(gentool, tmp_path):
    (tmp_path / "a.txt").write_text("Zoë paid.", "cp1252")
    (tmp_path / "q").write_text('{"question": "Zoë?"}', "utf-16")
    line = "retrieve", "q", "--documents", "a.txt", "--encoding", "cp1252"
    assert "--input-encoding" in gentool(*line, cwd=tmp_path, status=1).stderr
    (record,) = gentool(*line, "--input-encoding", "utf-16", cwd=tmp_path).records
    assert record["passages"][0]["text"] == "Zoë paid."


def test_mistyped_keys_and_fields_get_a_suggestion(caplog):
    with pytest.raises(GentoolError, match=r"no 'text' \(did you mean 'txet'\?\)"):
        list(summarize_extract([{"txet": "A."}]))
    with pytest.raises(GentoolError, match=r"\{naem\} \(did you mean 'name'\?\)"):
        list(generate([{"name": "Aromi", "use_template": "{naem} is here."}]))
    list(generate([{"name": "Aromi", "eatType": "pub", "fod": "Thai"}]))
    assert "the model never learned fod (did you mean 'food'?)" in caplog.messages


def huge(opening, filler, size):
    """Compressed, as many members, so that making it takes no memory."""
    block = gzip.compress(filler * (2**20 // len(filler)))
    return gzip.compress(opening) + block * (size // 2**20 + 1)


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
@pytest.mark.parametrize(
    ("command", "opening", "filler", "size", "message"),
    [
        ("score exact", b'{"a": "', b"x", 2**33, "over 64 MiB"),
        ("score exact", b'[{"a": "', b"x", 2**33, "over 64 MiB"),
        ("score exact", b'{"a": [', b"{},", 2**25, "over 4,000,000 values"),
        ("score exact", b'{"a": ', b"[", 2**20, "nested over 100"),
        ("score exact", b'[{"a": ', b"[", 2**33, "nested over 100"),
        ("preprocess --from csv", b"a,b\n", b"x", 2**33, "over 64 MiB"),
        ("preprocess --from csv", b"a,b\n", b"xy,", 2**25, "over 10,000 columns"),
        ("preprocess --from csv", b"", b"xy,", 2**25, "over 10,000 columns"),
        ("preprocess --from documents", b"", b"x\n", 2**33, "over 256 MiB"),
        ("preprocess --from squad", b"", b"[", 2**20, "nested too deep"),
    ],
)
def test_input_past_a_limit_is_refused_in_little_time_and_memory(
    tmp_path, command, opening, filler, size, message
):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (2**29, 2**29))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    (tmp_path / "in.gz").write_bytes(huge(opening, filler, size))
    line = [sys.executable, "-m", "gentool", *command.split(), tmp_path / "in.gz"]
    done = subprocess.run(line, capture_output=True, text=True, preexec_fn=cap)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert message in done.stderr


def test_the_limits_are_those_that_the_manual_states():

    page = (Path(__file__).parents[2] / "docs/records.md").read_text()
    sizes = (f"{n >> 20} MiB" for n in (limits.MAX_RECORD_BYTES, limits.MAX_FILE_BYTES))
    counts = (f"{n:,}" for n in (limits.MAX_DEPTH, limits.MAX_VALUES, limits.MAX_CELLS, MAX_PIXELS))
    assert [each for each in (*sizes, *counts) if f"| {each}" not in page] == []
