import json
import os
import subprocess
import sys

import numpy as np
import pytest
import safetensors.numpy

from gentool.commands.retrieve import retrieve
from gentool.records import GentoolError, OnError
from gentool.retrieval.store import FILE


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/a.txt").write_text("Ann signed the treaty.")
    (tmp_path / "docs/b.txt").write_text("Bob sold the boat.")
    return tmp_path / "docs"


def ask(question, *documents, **options):
    (record,) = retrieve([{"question": question}], *documents, **options)
    return [passage["text"] for passage in record["passages"]]


def test_an_index_is_reused_until_something_changes(folder):
    index = folder / "index"
    assert ask("Who signed?", folder, index=index) == ["Ann signed the treaty."]
    made = (index / FILE).stat().st_ino
    assert ask("Who sold?", folder, index=index) == ["Bob sold the boat."]
    assert (index / FILE).stat().st_ino == made

    before = (folder / "a.txt").stat()
    (folder / "a.txt").write_text("Eve signed the treaty.")
    os.utime(folder / "a.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    with pytest.raises(GentoolError, match="changed since"):
        ask("Who signed?", index=index)
    assert ask("Who signed?", folder, index=index) == ["Eve signed the treaty."]
    (folder / "c.txt").write_text("Cy rowed.")
    assert ask("Who rowed?", folder, index=index) == ["Cy rowed."]
    (folder / "c.txt").unlink()
    assert ask("Who rowed?", folder, index=index) == []
    assert ask("signing", folder, index=index, method="bow") == []


def test_the_encoding_is_one_of_an_index_s_settings(folder, tmp_path):
    (folder / "c.txt").write_bytes("Zoé rowed.".encode("latin-1"))
    with pytest.raises(GentoolError, match="--encoding"):
        ask("rowed", folder)
    assert ask("rowed", folder, index=tmp_path, encoding="cp1251") == ["Zoй rowed."]
    assert ask("rowed", folder, index=tmp_path, encoding="latin-1") == ["Zoé rowed."]


def test_an_index_outlives_its_documents_and_spares_its_neighbours(folder, tmp_path):
    (tmp_path / "notes").write_text("mine")
    ask("?", folder, index=tmp_path)
    folder.rename(tmp_path / "moved")
    assert ask("boat", index=tmp_path) == ["Bob sold the boat."]
    assert sorted(path.name for path in tmp_path.iterdir()) == [FILE, "moved", "notes"]
    assert (tmp_path / FILE).stat().st_mode == (tmp_path / "notes").stat().st_mode


def write_format_1(folder, version="1"):
    """One passage, "Cats purr", laid out by hand. Indexes in the wild look like this."""
    arrays = {
        "starts": np.array([7]),
        "tokens.ids": np.array([0, 1], np.int32),
        "tokens.bounds": np.array([0, 2]),
        "postings.weights": np.array([0.25, 0.5], np.float32),
        "postings.passages": np.array([0, 0], np.int32),
        "postings.bounds": np.array([0, 1, 2]),
    }
    strings = {"vocabulary": ["cat", "purr"], "texts": ["Cats purr"], "sources": ['"pets"']}
    for name, values in strings.items():
        arrays[f"{name}.content"] = np.frombuffer("".join(values).encode(), np.uint8)
        arrays[f"{name}.bounds"] = np.cumsum([0, *map(len, values)])
    origin = {"paths": [], "stamp": None, "options": [[], 2000, {}, "utf-8"], "left_out": 0}
    settings = json.dumps({"method": "bm25", "language": "en", "origin": origin})
    safetensors.numpy.save_file(
        arrays, folder / FILE, {"format_version": version, "settings": settings}
    )


def test_format_1_opens(tmp_path):
    write_format_1(tmp_path)
    (record,) = retrieve([{"question": "Which cat purrs?"}], index=tmp_path, rerank=False)
    assert record["passages"] == [
        {"text": "Cats purr", "source": "pets", "start": 7, "score": 0.75}
    ]


def test_a_newer_or_damaged_index_is_refused(tmp_path):
    write_format_1(tmp_path, version="2")
    with pytest.raises(GentoolError, match="upgrade gentool"):
        ask("cat", index=tmp_path)
    write_format_1(tmp_path)
    (tmp_path / FILE).write_bytes((tmp_path / FILE).read_bytes()[:-4])
    with pytest.raises(GentoolError, match="cut short"):
        ask("cat", index=tmp_path)


def test_a_bad_document_is_named_and_never_forgotten(tmp_path, caplog):
    path = tmp_path / "docs.jsonl"
    path.write_text('{"text": "A cat."}\n{"body": "A dog."}\n')
    with pytest.raises(GentoolError, match=r"docs\.jsonl:2: .*'text'"):
        ask("cat", path)
    ask("cat", path, index=tmp_path, on_error=OnError(keep=True))
    (record,) = retrieve([{"question": "cat"}], path, index=tmp_path)
    assert record["passages"][0]["source"] == f"{path}:1"
    assert "lacks 1 document" in caplog.text


def test_the_command_maps_fields_and_keeps_bad_records_in_place(gentool, tmp_path):
    (tmp_path / "docs.jsonl").write_text('{"url": 7, "body": "A cat."}\n')
    fields = ["--field", "text=body", "--field", "source=url", "--field", "question=q"]
    result = gentool(
        *["retrieve", "--documents", tmp_path / "docs.jsonl", "--on-error", "keep", *fields],
        stdin=[{"id": 1, "q": "cat"}, {"id": 2}, {"id": 3, "q": "cat " * 9999}, {"id": 4, "q": ""}],
    )
    first, second, third, fourth = result.records
    assert first["passages"][0]["source"] == 7
    assert "no 'question'" in second["error"] and "shorten it" in third["error"]
    assert fourth["passages"] == []


def test_the_command_does_not_import_torch(folder):
    options = ["retrieve", "--documents", folder, "--question", "Who signed it?"]
    command = [sys.executable, "-X", "importtime", "-m", "gentool", *options]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert json.loads(done.stdout)["passages"][0]["source"] == str(folder / "a.txt")
    assert "numpy" in done.stderr and "torch" not in done.stderr


def test_a_reply_comes_while_stdin_is_open(start_gentool, folder):
    process = start_gentool("retrieve", "--documents", folder)
    print('{"question": "boat"}', file=process.stdin, flush=True)
    assert "Bob sold" in process.stdout.readline()


def test_questions_come_as_lines_or_as_options(gentool, folder, tmp_path):
    command = ["retrieve", "--documents", folder]
    lines = gentool(*command, "--input-format", "text", stdin="boat\ntreaty\n").records
    asked = ["--question", "boat", "--question", "treaty"]
    gentool(*command, *asked, "--shard", "2/2", "--output", tmp_path / "out")
    second = json.loads((tmp_path / "out").read_text())
    assert second["passages"] == lines[1]["passages"] != lines[0]["passages"]
