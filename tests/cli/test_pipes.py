"""How the commands behave as Unix filters, shown on ones that need no model."""

import json
import os
import pty
import select
import signal
from pathlib import Path

import pytest

from gentool import __version__
from gentool.cli.registry import COMMANDS, KINDS

ANNOTATE = ("score", "chrf", "--per-record")
GOOD = '{"id": 1, "output": "a b", "target": "a b"}\n'


def next_line(stream):
    assert select.select([stream], [], [], 120)[0], "no reply"
    return stream.readline()


@pytest.mark.parametrize(
    ("command", "opening", "request_line"),
    [
        (ANNOTATE, "", GOOD),
        (("preprocess", "--from", "csv"), "id,name\n", "1,Aromi\n"),
    ],
)
def test_each_request_is_answered_while_stdin_stays_open(
    start_gentool, command, opening, request_line
):
    process = start_gentool(*command)
    process.stdin.write(opening)
    for _ in range(2):
        process.stdin.write(request_line)
        process.stdin.flush()
        assert int(json.loads(next_line(process.stdout))["id"]) == 1


def test_a_closed_pipe_ends_the_run_quietly(start_gentool, tmp_path):
    (tmp_path / "in").write_text(GOOD * 50_000)
    process = start_gentool(*ANNOTATE, tmp_path / "in")
    process.stdout.readline()
    process.stdout.close()
    assert (process.wait(), process.stderr.read()) == (141, "")


def test_ctrl_c_ends_the_run_quietly(start_gentool):
    process = start_gentool(*ANNOTATE)
    process.stdin.write(GOOD)
    process.stdin.flush()
    next_line(process.stdout)
    process.send_signal(signal.SIGINT)
    assert (process.wait(), process.stderr.read()) == (130, "")


def test_waiting_on_a_terminal_is_explained(start_gentool):
    keyboard, terminal = pty.openpty()
    process = start_gentool(*ANNOTATE, stdin=terminal)
    assert "Ctrl-D" in next_line(process.stderr)
    os.write(keyboard, b"\x04")
    assert process.wait() == 0
    os.close(keyboard)
    os.close(terminal)


def test_broken_json_stops_the_run_after_the_earlier_records(gentool):
    result = gentool(*ANNOTATE, stdin=GOOD * 2 + '\n{"id": \n' + GOOD, status=1)
    assert len(result.records) == 2
    assert result.stderr.startswith("gentool: <stdin>:4: broken JSON")
    assert result.stderr.count("\n") == 1


def test_odd_records_keep_their_places(gentool):
    odd = [{}, {"output": 5}, {"output": "\ud800\n\u2028"}, {"output": "word " * 200_000}, {}]
    records = [{"id": n, "target": "a"} | record for n, record in enumerate(odd)]
    result = gentool(*ANNOTATE, "--on-error", "keep", stdin=records)
    assert [record["id"] for record in result.records] == [0, 1, 2, 3, 4]
    assert [record["id"] for record in result.records if "error" in record] == [0, 1, 4]
    assert result.records[2]["output"] == "\ud800\n\u2028"


def test_unknown_keys_pass_as_they_were_spelled_in_any_locale(gentool):
    line = '{"price": 12.50, "city": "東京", "output": "a", "target": "a"'
    result = gentool(*ANNOTATE, stdin=line + "}", env={"PYTHONIOENCODING": "ascii"})
    assert result.stdout == line + ', "chrf": 100.0}\n'


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("debug", ["", "1"])
def test_a_full_disk_gives_a_traceback_only_on_request(start_gentool, monkeypatch, debug):
    monkeypatch.setenv("GENTOOL_DEBUG", debug)
    with Path("/dev/full").open("w") as full:
        process = start_gentool(*ANNOTATE, stdout=full)
    _, stderr = process.communicate(GOOD)
    if debug:
        assert "Traceback" in stderr
    else:
        assert (process.returncode, stderr) == (1, "gentool: No space left on device\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("scor", "Did you mean 'score'"),
        ("score blue", "nor a metric (did you mean 'bleu'?)"),
        ("generate --templat 3", "--template"),
        ("score bleu --field output", "NAME=VALUE"),
        ("score bleu --max-errors 3", "--on-error keep"),
        ("preprocess --from e2e --target ref", "--from csv"),
    ],
)
def test_wrong_usage_exits_with_2(gentool, arguments, message):
    assert message in gentool(*arguments.split(), status=2).stderr


@pytest.mark.parametrize(
    ("line", "completion"),
    [
        ("gentool seg", "segment-hsmm"),
        ("gentool train lm --voc", "--vocabulary"),
        ("gentool preprocess --from sq", "squad"),
    ],
)
def test_the_shell_completes_commands_options_and_choices(gentool, line, completion):
    asked = {"COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
    assert gentool(env=asked | {"_GENTOOL_COMPLETE": "complete_bash"}).stdout == completion + "\n"


def test_version(gentool):
    assert gentool("--version").stdout == f"gentool {__version__}\n"


@pytest.mark.parametrize("command", [*COMMANDS, *(f"train {kind}" for kind in KINDS)])
def test_help_ends_with_an_example(gentool, command):
    ending = gentool(*command.split(), "--help").stdout.split("\n\n")[-1]
    assert "Example" in ending and f"gentool {command}" in ending


@pytest.mark.parametrize(
    ("arguments", "stdin"),
    [
        ("--help", ""),
        ("preprocess --from csv", "name\nAromi\n"),
        ("score bleu nist cider coco-rouge chrf rouge", GOOD),
        ("summarize-extract", '{"text": "A."}'),
        ("view", GOOD),
        ("info", ""),
    ],
)
def test_commands_without_a_model_import_nothing_heavy(gentool, arguments, stdin):
    result = gentool(*arguments.split(), stdin=stdin, env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"torch", "rich", "numpy"}
