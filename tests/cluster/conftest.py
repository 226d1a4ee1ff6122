"""Real processes that start in milliseconds, and a tiny run of every kind of model."""

import json
import multiprocessing
import os
import random
import signal
import socket
import time
from collections.abc import Sequence
from contextlib import chdir
from dataclasses import dataclass

import pytest
import torch
from torch.distributed import TCPStore

from gentool.cli.main import build_command
from gentool.records.signals import STOP_SIGNALS

FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(["torch", "torch._dynamo", "gentool.training.loop", "typer"])
CHILD = """
import os, resource, sys
os.chdir(folder)
for name in [name for name in os.environ if name.startswith("GENTOOL_")]:
    del os.environ[name]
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


def guides():
    for record in hotels():
        name, rooms, city = record["table"].values()
        text = f"Guests come all year. {record['target']} The sea is near. Book early."
        yield (
            {"text": text, "target": record["target"]},
            {
                "context": text,
                "question": f"Where is {name}?" if rooms % 2 else f"How many rooms has {name}?",
                "target": city if rooms % 2 else str(rooms),
            },
        )


def matches():
    for n in range(24):
        draw = random.Random(n)
        names = draw.sample(["Ann Lee", "Bo Ray", "Dana Orr", "Eli Diaz", "Gus Kemp"], 3)
        cells = [[name, "points", draw.randrange(10, 60)] for name in names]
        text = " ".join(f"{name} scored {points} points." for name, _, points in cells[:2])
        yield {"table": cells, "target": text}


@dataclass
class Kind:
    name: str
    options: str
    records: Sequence
    infer: str


HOTELS, (GUIDES, QUESTIONS) = [*hotels()], zip(*guides(), strict=True)
TINY = "--steps 30 --width 32 --layers 1"
KINDS = [
    Kind("hsmm", "--steps 20 --states 4 --hidden 8 --top 3", HOTELS[:12], "segment-hsmm"),
    Kind("facts", "--steps 120", HOTELS, "eval-extractive --per-record --field output=target"),
    Kind("seq2seq", f"{TINY} --batch-tokens 300", HOTELS, "translate"),
    Kind("planner", "--steps 12", [*matches()], "translate"),
    Kind("lm", f"{TINY} --batch-tokens 100", HOTELS, "sample"),
    Kind("ngram", "--order 3", HOTELS, "sample"),
    Kind("extractor", TINY, GUIDES, "summarize-extract"),
    Kind("reader", TINY, QUESTIONS, "qa-span"),
]


class Child:
    """`gentool ARGUMENTS` in `folder`, on one thread."""

    def __init__(self, arguments, folder, logs, env=None, stdin=os.devnull, file_limit=None):
        self.streams = [stdin, logs / "stdout", logs / "stderr"]
        own = {name: value for name, value in os.environ.items() if name.startswith("GENTOOL_")}
        env = own | {"GENTOOL_THREADS": "1"} | (env or {})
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
        arguments = line.split()
        with chdir(tmp_path):
            build_command(arguments)(arguments, standalone_mode=False)

    for name in ("GENTOOL_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"):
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

    def kill_repeatedly(line, seconds, progress):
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
