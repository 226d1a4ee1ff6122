"""Sharing work among the cores, where Python's lock or small tensors would leave threads idle."""

import gc
import signal
import sys
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from gentool.records.errors import GentoolError

T = TypeVar("T")
R = TypeVar("R")

PR_SET_PDEATHSIG = 1  # from prctl.h

_job: tuple[Callable[[Any], Any], Sequence[Any]]  # in a worker


def map_forked(work: Callable[[T], R], tasks: Sequence[T], cores: int) -> list[R]:
    """`work` of each task, in order. What it changes, other than by returning it, may be lost.

    The workers are copies of this process, so a model is neither loaded again nor sent to them.
    With too few tasks to keep every core busy, there are none.
    """
    if not 1 < cores <= len(tasks) / 2 or sys.platform != "linux":
        return list(map(work, tasks))

    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import current_process, get_context

    if current_process().daemon:  # itself a pool's worker, which may have no children
        return list(map(work, tasks))
    try:
        with ProcessPoolExecutor(cores, get_context("fork"), _begin, (work, tasks)) as pool:
            return list(pool.map(_do, range(len(tasks))))
    except BrokenProcessPool:
        raise GentoolError(
            "a worker process was killed; give the job more memory, or set OMP_NUM_THREADS=1"
        ) from None


def _begin(work: Callable[[Any], Any], tasks: Sequence[Any]) -> None:
    import ctypes

    global _job
    _job = work, tasks
    gc.freeze()  # the parent's garbage, and its files, are not this process's to finalise
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to report
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)  # an orphan would hold its locks
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)  # OpenMP's threads do not survive a fork


def _do(place: int) -> Any:
    work, tasks = _job
    return work(tasks[place])
