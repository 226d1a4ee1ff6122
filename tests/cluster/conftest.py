"""Real processes that start in milliseconds, and a tiny run of every kind of model."""

import json
import multiprocessing
import os
import random
import signal
import socket
import time
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path

import pytest
import torch
import typer
from torch.distributed import TCPStore

from gentool.cli.main import build_app
from gentool.records.signals import STOP_SIGNALS

FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(["torch", "torch._dynamo", "gentool.training.loop", "typer"])
CHILD = """
import os, resource, sys
os.chdir(folder)
os.environ.update(env)
for number, path in enumerate(streams):
    os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC if number else 0), number)
sys.stdin, sys.stdout, sys.stderr = (open(n, "w" if n else "r", 1) for n in range(3))
if file_limit:
    resource.setrlimit(resource.RLIMIT_FSIZE, (file_limit, file_limit))
sys.argv[1:] = arguments
from gentool.cli.main import main
main()
"""

CITIES = ["Oslo", "Lima", "Cairo", "Perth", "Quito"]


def hotels(count=24):
    """Records that suit most kinds."""
    for n in range(count):
        name, rooms, city = f"Inn {chr(65 + n % 26)}{'aeiou'[n % 5]}", 10 + 7 * n, CITIES[n % 5]
        target = f"{name} has {rooms} rooms in {city}."
        yield {"id": n, "table": {"name": name, "rooms": rooms, "city": city}, "target": target}


@dataclass
class Kind:
    name: str
    options: str
    records: list
    infer: str


KINDS = [
    Kind("hsmm", "--steps 20 --states 4 --hidden 8 --top 3", [*hotels(12)], "segment-hsmm"),
    Kind("facts", "--steps 120", [*hotels()], "eval-extractive --per-record --field output=target"),
]


class Child:
    """`gentool ARGUMENTS` in `folder`, on one thread."""

    def __init__(self, arguments, folder, logs, env=None, stdin=os.devnull, file_limit=None):
        self.streams = [stdin, logs / "stdout", logs / "stderr"]
        env = {"GENTOOL_THREADS": "1", "GENTOOL_DEVICE": os.environ["GENTOOL_DEVICE"]} | (env or {})
        given = {"arguments": arguments.split(), "folder": folder, "streams": self.streams}
        given |= {"env": env, "file_limit": file_limit}
        self.process = FORKS.Process(target=exec, args=(CHILD, given))
        self.process.start()

    stdout = property(lambda self: self.streams[1].read_text())
    stderr = property(lambda self: self.streams[2].read_text())

    def ends_with(self, status):
        self.process.join(600)
        assert self.process.exitcode == status, self.stderr
        return self

    def wait_until(self, condition):
        while not condition():
            assert self.process.is_alive(), self.stderr
            time.sleep(0.005)
        return self

    def send(self, number):
        os.kill(self.process.pid, number)
        return self


@pytest.fixture
def start(tmp_path, tmp_path_factory):
    children = []

    def start(arguments, **options):
        children.append(Child(arguments, tmp_path, tmp_path_factory.mktemp("logs"), **options))
        return children[-1]

    yield start
    for child in children:
        child.process.kill()
        child.process.join()


@pytest.fixture
def start_ranks(start, tmp_path_factory):
    """As torchrun does, but with a store that listens on loopback alone."""
    stores = []

    def start_ranks(*lines):
        listener = socket.create_server(("127.0.0.1", 0))
        port = listener.getsockname()[1]
        stores.append(TCPStore("127.0.0.1", port, None, True, master_listen_fd=listener.detach()))
        env = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(port), "WORLD_SIZE": str(len(lines))}
        env |= {"TORCHELASTIC_USE_AGENT_STORE": "True", "TORCHELASTIC_RESTART_COUNT": "0"}
        env |= {"GLOO_SOCKET_IFNAME": socket.if_indextoname(1)}
        env |= {"TMPDIR": str(tmp_path_factory.mktemp("ranks"))}
        return [start(line, env=env | {"RANK": str(rank)}) for rank, line in enumerate(lines)]

    return start_ranks


@pytest.fixture
def run_here(tmp_path, monkeypatch):
    """Run a line in this process, where strings hash otherwise than in the children."""

    def run_here(line):
        arguments = [*line.split(), "--threads", "1"]
        with chdir(tmp_path):
            typer.main.get_command(build_app(arguments))(arguments, standalone_mode=False)

    for name in ("OMP_NUM_THREADS", "MKL_NUM_THREADS"):
        monkeypatch.setenv(name, "1")
    threads, handlers = torch.get_num_threads(), [*map(signal.getsignal, STOP_SIGNALS)]
    yield run_here
    torch.set_num_threads(threads)
    for number, handler in zip(STOP_SIGNALS, handlers, strict=True):
        signal.signal(number, handler)


@pytest.fixture
def write(tmp_path):
    def write(name, records):
        (tmp_path / name).write_text("".join(json.dumps(record) + "\n" for record in records))
        return tmp_path / name

    return write


@pytest.fixture
def hotel_file(write):
    return write("hotels.jsonl", hotels())


@pytest.fixture(params=KINDS, ids=lambda kind: kind.name)
def kind(request, write):
    """With its records in `train.jsonl`."""
    write("train.jsonl", request.param.records)
    return request.param


@pytest.fixture
def kill_repeatedly(start):
    """Run a line to its end again and again, with SIGKILL at random moments, until KILLS fell.

    Each finished run is yielded, for the caller to check and to remove.
    """

    def kill_repeatedly(line, seconds, progress: Path):
        draw, kills, wanted = random.Random(0), 0, int(os.environ.get("KILLS", 2))
        while kills < wanted:
            while True:
                child = start(line)
                if not kills:  # so that even the shortest test resumes something
                    child.wait_until(progress.exists)
                elif kills < wanted:
                    child.process.join(draw.uniform(0, seconds))
                if kills < wanted:
                    child.process.kill()
                child.process.join()
                if child.process.exitcode != -signal.SIGKILL:
                    break
                kills += 1
            yield child.ends_with(0)

    return kill_repeatedly
