"""One run of `train`: what `fit` needs to know of it, and what it has saved so far.

A run resumes by replay. The model's training code is called again from the top, and each of its
stages, in the same order as before, finds what it had saved.
"""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from itertools import count
from typing import TypeVar

from gentool.records import Record
from gentool.storage.folder import METRICS
from gentool.storage.training import CHECKPOINT
from gentool.storage.workspace import Workspace
from gentool.training.ranks import Ranks

T = TypeVar("T")

CHECKPOINT_SECONDS = 60.0


@dataclass
class Run:
    workspace: Workspace | None = None
    """Only the first rank has one."""
    ranks: Ranks = field(default_factory=Ranks)
    accumulate: int = 1
    checkpoint_seconds: float = CHECKPOINT_SECONDS
    stages: Iterator[int] = field(default_factory=lambda: count(1))
    _answers: Iterator[int] = field(default_factory=lambda: count(1))
    _saved_at: float = field(default_factory=time.monotonic)

    def remembered(self, measure: Callable[[], T]) -> T:
        """A measurement that is made once, for every rank and every later attempt."""
        name = f"measurement-{next(self._answers)}.json"

        def recall() -> T:
            if self.workspace is None:
                return measure()
            if self.workspace.read(name) is None:
                self.workspace.write_json(name, measure())
            return self.workspace.read_json(name)

        return self.ranks.share(recall)

    def load(self, stage: int) -> bytes | None:
        name = CHECKPOINT.format(stage)
        return self.ranks.share(lambda: self.workspace.read(name) if self.workspace else None)

    def save(self, stage: int, content: Callable[[], bytes]) -> None:
        if self.workspace:
            self.workspace.write(CHECKPOINT.format(stage), content())
        self._saved_at = time.monotonic()

    @property
    def is_save_due(self) -> bool:
        return time.monotonic() - self._saved_at >= self.checkpoint_seconds

    def log(self, *lines: Record) -> None:
        if self.workspace:
            with (self.workspace.path / METRICS).open("a") as file:
                file.writelines(json.dumps(line) + "\n" for line in lines)

    @contextmanager
    def in_progress(self) -> Iterator[None]:
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)


_current: ContextVar[Run | None] = ContextVar("run", default=None)


def current_run() -> Run:
    """Outside `train`, a run of one process that saves nothing."""
    return _current.get() or Run()
