"""What a person reads on stderr: notices, and progress bars on a terminal."""

import logging
import sys
from collections.abc import Collection, Iterable, Iterator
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


def did_you_mean(name: str, choices: Iterable[str]) -> str:
    """For a message, " (did you mean 'food'?)", or nothing if no choice is close to the name."""
    from difflib import get_close_matches

    spellings = {choice.casefold(): choice for choice in choices if len(choice) < 100}
    closest = get_close_matches(name.casefold()[:100], spellings, n=1, cutoff=0.74)
    return f" (did you mean {spellings[closest[0]]!r}?)" if closest else ""


def some(names: Iterable[str], limit: int = 8, like: Collection[str] = ()) -> str:
    """The first few names, for a message. Each may be a mistyping of one that it is `like`."""
    names = list(names)
    shown = ", ".join(name + did_you_mean(name, like) for name in names[:limit])
    return shown + (f" and {len(names) - limit} more" if names[limit:] else "")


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
