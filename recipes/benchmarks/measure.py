"""Timing commands from outside, as a user meets them."""

import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

GENTOOL = [Path(sys.executable).with_name("gentool")]
# A child's peak of memory begins at its parent's, so the parent has to be small.
TIMER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(time.perf_counter() - start, usage.ru_maxrss / 1024, file=sys.stderr)
sys.exit(status != 0)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the largest process


def run(command, path=None, piped=False, stdout=subprocess.DEVNULL):
    """Start-up is included."""
    arguments = [*command, path] if path and not piped else command
    source = subprocess.Popen(["cat", path], stdout=subprocess.PIPE) if piped else None
    done = subprocess.run(
        [sys.executable, "-S", "-c", TIMER, *arguments],
        stdin=source.stdout if source else subprocess.DEVNULL,
        stdout=stdout,
        stderr=subprocess.PIPE,
        text=True,
    )
    assert done.returncode == 0, (arguments, done.stderr[-1000:])
    return Cost(*map(float, done.stderr.split()[-2:]))


def converse(command, lines, opening=b""):
    """The median seconds to a reply, after the first, with one line sent at a time."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, **pipes) as process:
        process.stdin.write(opening)
        waits = []
        for line in lines:
            start = time.perf_counter()
            process.stdin.write(line)
            process.stdin.flush()
            assert process.stdout.readline()
            waits.append(time.perf_counter() - start)
        process.communicate()
    return median(waits[1:])
