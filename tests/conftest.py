import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

COMMAND = [sys.executable, "-m", "gentool"]


@dataclass
class Result:
    returncode: int
    stdout: str
    stderr: str

    @property
    def records(self):
        return [json.loads(line) for line in self.stdout.splitlines()]


@pytest.fixture(autouse=True)
def _default_environment(monkeypatch):
    for name in ("GENTOOL_MODEL", "GENTOOL_DEBUG", "PYTHONUNBUFFERED"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def data():
    """The folder of real data sets."""
    if not os.environ.get("GENTOOL_DATA"):
        pytest.skip("needs the real data sets: set GENTOOL_DATA to their folder")
    return Path(os.environ["GENTOOL_DATA"])


@pytest.fixture(scope="session")
def gentool():
    """Run the command line: `gentool("score", "bleu", stdin=records_or_text, status=0)`."""

    def run(*args, stdin="", status=0, env=None, cwd=None):
        if not isinstance(stdin, str):
            stdin = "".join(json.dumps(record) + "\n" for record in stdin)
        done = subprocess.run(
            [*COMMAND, *map(str, args)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            env=os.environ | (env or {}),
            cwd=cwd,
            timeout=600,
        )
        assert done.returncode == status, done.stderr
        return Result(done.returncode, done.stdout, done.stderr)

    return run


@pytest.fixture
def start_gentool():
    """Start the command line with open pipes, for a test that talks to it while it runs."""
    processes = []

    def start(*args, **streams):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | streams
        processes.append(subprocess.Popen([*COMMAND, *map(str, args)], encoding="utf-8", **pipes))
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.wait()
