"""What a person reads on stderr: notices, and progress bars on a terminal."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

logger = logging.getLogger("gentool")


class Advance(Protocol):
    def __call__(self, n: int = 1) -> None: ...


def notify(message: str) -> None:
    """One line on stderr. Python callers silence it through the `gentool` logger."""
    logger.warning(message)


def counted(count: int, noun: str) -> str:
    """For example "1 record" or "4,693 records"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


@contextmanager
def progress(description: str, total: int | None = None) -> Iterator[Advance]:
    """A bar that is gone when the work ends. Off a terminal, nothing is drawn or imported."""
    if not (sys.stderr.isatty() and logger.isEnabledFor(logging.WARNING)):
        yield lambda n=1: None
        return

    from rich.console import Console
    from rich.progress import (
        BarColumn,
        MofNCompleteColumn,
        Progress,
        TextColumn,
        TimeElapsedColumn,
        TimeRemainingColumn,
    )

    with Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn() if total else TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        refresh_per_second=4,
        redirect_stdout=False,  # or records would land on stderr
    ) as bar:
        task = bar.add_task(description, total=total)
        yield lambda n=1: bar.advance(task, n)
