"""Timing commands from outside, as a user meets them."""

import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryFile
from typing import NamedTuple

GENTOOL = [Path(sys.executable).with_name("gentool")]


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the largest process


def run(command, path=None, piped=False, stdout=subprocess.DEVNULL):
    """Start-up is included."""
    arguments = [*command, path] if path and not piped else command
    with TemporaryFile() as errors:
        start = time.perf_counter()
        source = subprocess.Popen(["cat", path], stdout=subprocess.PIPE) if piped else None
        stdin = source.stdout if source else subprocess.DEVNULL
        process = subprocess.Popen(arguments, stdin=stdin, stdout=stdout, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        errors.seek(0)
        assert status == 0, (arguments, errors.read()[-1000:].decode())
    return Cost(seconds, usage.ru_maxrss / 1024)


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
