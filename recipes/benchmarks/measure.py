"""Timing commands from outside, as a user meets them."""

import json
import os
import subprocess
import sys
import time
from statistics import median

GENTOOL = [sys.executable, "-m", "gentool"]


def run(command, path=None, piped=False):
    """Wall seconds, start-up included, and peak megabytes."""
    start = time.perf_counter()
    source = subprocess.Popen(["cat", path], stdout=subprocess.PIPE) if piped else None
    arguments = [*command, path] if path and not piped else command
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(arguments, stdin=source and source.stdout, **quiet)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, arguments
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def stream(arguments, path, count, piped=False):
    seconds, megabytes = run([*GENTOOL, *arguments.split()], path, piped)
    return {"per_second": round(count / seconds), "megabytes": round(megabytes)}


def converse(arguments, records):
    """Seconds to the first reply, and the median for each later one, sent one at a time."""
    start = time.perf_counter()
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*GENTOOL, *arguments.split()], text=True, **pipes) as process:
        waits = []
        for record in records:
            print(json.dumps(record), file=process.stdin, flush=True)
            assert process.stdout.readline()
            waits.append(time.perf_counter() - start)
            start = time.perf_counter()
        process.communicate()
    return waits[0], median(waits[1:])
