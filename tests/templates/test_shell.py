"""The template commands as Unix filters."""

import json
import os
import pty
import select
import shutil

import pytest

from gentool.commands.generate import generate
from gentool.storage import open_model

TABLE = {"name": "Aromi", "eatType": "pub", "food": "Thai"}
LINE = json.dumps(TABLE) + "\n"
PAIR = json.dumps({"table": TABLE, "target": "Aromi is a Thai pub."}) + "\n"


def read_terminal(screen):
    shown = b""
    while select.select([screen], [], [], 60)[0]:
        try:
            shown += os.read(screen, 65_536)
        except OSError:  # the other end has closed
            break
    os.close(screen)
    return shown.decode()


def test_a_file_a_pipe_and_a_python_call_agree(gentool, tmp_path):
    tables = [TABLE | {"name": f"Inn {n}", "near": "x" * (n % 3)} for n in range(3000)]
    (tmp_path / "in").write_text("".join(json.dumps(table) + "\n" for table in tables))
    expected = [record["output"] for record in generate(tables, template=17)]
    assert gentool("generate", "--template", 17, stdin=tables).stdout.splitlines() == expected
    assert gentool("generate", "--template", 17, tmp_path / "in").stdout.splitlines() == expected


@pytest.mark.parametrize(("command", "line"), [("generate", LINE), ("segment-hsmm", PAIR)])
def test_each_request_is_answered_while_stdin_stays_open(start_gentool, command, line):
    process = start_gentool(command)
    for _ in range(2):
        process.stdin.write(line)
        process.stdin.flush()
        assert select.select([process.stdout], [], [], 120)[0]
        assert "Aromi" in process.stdout.readline()


def test_head_ends_generation_quietly(start_gentool, tmp_path):
    (tmp_path / "in").write_text(LINE * 20_000)
    process = start_gentool("generate", tmp_path / "in")
    process.stdout.readline()
    process.stdout.close()
    assert (process.wait(), process.stderr.read()) == (141, "")


def test_broken_json_loses_no_earlier_text_and_keep_holds_each_lines_place(gentool):
    huge = json.dumps(TABLE | {"name": "A\nB " * 50_000})
    lines = f'{LINE}{{"name": \n\n{{}}\n{huge}\n{LINE}'
    stopped = gentool("generate", stdin=lines, status=1)
    assert stopped.stdout.count("\n") == 1
    assert stopped.stderr.startswith("gentool: <stdin>:2: broken JSON")
    kept = gentool("generate", "--on-error", "keep", stdin=lines).stdout.splitlines()
    assert [bool(line) for line in kept] == [True, False, False, True, True]


def test_template_101_is_no_fault_of_a_record(gentool):
    result = gentool("generate", "--template", 101, "--on-error", "keep", stdin=LINE * 3, status=1)
    assert (result.stdout, result.stderr.count("no template 101")) == ("", 1)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (shutil.rmtree, "no such folder"),
        (lambda folder: os.truncate(folder / "weights.safetensors", 1000), "cut short"),
        (lambda folder: shutil.rmtree(folder / "reader"), "reader"),
        (lambda folder: os.truncate(folder / "templates.jsonl", 50), "templates.jsonl:1"),
        (lambda folder: (folder / "config.json").write_text('{"format_version": 9}'), "upgrade"),
    ],
)
def test_a_damaged_model_is_named(gentool, tmp_path, damage, message):
    folder = shutil.copytree(open_model(None, "hsmm").path, tmp_path / "m")
    damage(folder)
    result = gentool(
        "generate", "--template", 1, stdin=LINE, env={"GENTOOL_MODEL": str(folder)}, status=1
    )
    assert message in result.stderr
    assert result.stderr.count("\n") == 1


def test_templates_are_json_lines_in_a_pipe_and_a_table_on_a_terminal(
    gentool, start_gentool, monkeypatch
):
    templates = gentool("info", "--templates").records
    assert [template["id"] for template in templates] == list(range(1, 101))
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    screen, terminal = pty.openpty()
    start_gentool("info", "--templates", stdout=terminal)
    os.close(terminal)
    shown = read_terminal(screen)
    assert "pattern and example" in shown
    assert "m{name}\x1b[0m" in shown


def test_a_progress_bar_stays_off_stdout(start_gentool, products, tmp_path, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    screen, terminal = pty.openpty()
    lines = "".join(json.dumps(record) + "\n" for record in products[:20])
    (tmp_path / "in").write_text(lines)
    arguments = ("train", "hsmm", tmp_path / "in", "--out", tmp_path / "m", "--steps", 5, "--tee")
    process = start_gentool(*arguments, stderr=terminal)
    os.close(terminal)
    assert "Learning words" in read_terminal(screen)
    assert process.stdout.read() == lines


@pytest.mark.parametrize("command", [("info", "--templates"), ("templates-extract",)])
def test_commands_that_use_no_model_never_import_torch(gentool, command):
    record = {"segments": [{"text": "Aromi", "state": 1, "field": "name"}]}
    imports = gentool(*command, stdin=[record], env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "gentool.records" in imports
    assert "torch" not in imports


def test_the_bundled_model_is_small(gentool):
    assert gentool("info").records[0]["bytes"] < 8_000_000
