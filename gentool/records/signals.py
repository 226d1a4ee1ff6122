"""The signals with which a scheduler or a person asks a job to stop."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGUSR1)


def exit_on_signals() -> None:
    """Unwind, and exit with 128 plus the signal."""
    for number in STOP_SIGNALS:
        signal.signal(number, lambda number, _: sys.exit(128 + number))


@contextmanager
def deferred_signals() -> Iterator[list[int]]:
    """Collect the signals that arrive. The first takes its usual effect when the block ends."""
    arrived: list[int] = []
    numbers = STOP_SIGNALS if threading.current_thread() is threading.main_thread() else ()
    usual = {n: signal.signal(n, lambda number, _: arrived.append(number)) for n in numbers}
    try:
        yield arrived
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)
    if arrived:
        signal.raise_signal(arrived[0])
        sys.exit(128 + arrived[0])  # the caller's handler let it pass, but the work is cut short
