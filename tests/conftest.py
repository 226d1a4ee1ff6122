import json
import os
import signal
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from gentool.nn.hardware import chosen

COMMAND = [sys.executable, "-m", "gentool"]


@dataclass
class Result:
    returncode: int
    stdout: str
    stderr: str

    @property
    def records(self):
        return [json.loads(line) for line in self.stdout.splitlines()]


def pytest_configure(config):
    config.addinivalue_line("markers", "gpu: needs CUDA, and is skipped without it")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    """Only tests marked `gpu` run on one. A hook, so that it also holds for their fixtures."""
    on_gpu = item.get_closest_marker("gpu")
    if on_gpu and not pytest.importorskip("torch").cuda.is_available():
        pytest.skip("needs a GPU")
    chosen.device = os.environ["GENTOOL_DEVICE"] = "cuda" if on_gpu else "cpu"
    chosen.precision = "auto"


@pytest.fixture(autouse=True)
def _default_environment(monkeypatch):
    for name in ("MODEL", "DEBUG", "PRECISION", "THREADS"):
        monkeypatch.delenv(f"GENTOOL_{name}", raising=False)
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)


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
    # A background shell ignores Ctrl-C, and a child would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    processes = []

    def start(*args, **streams):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | streams
        processes.append(subprocess.Popen([*COMMAND, *map(str, args)], encoding="utf-8", **pipes))
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.wait()
