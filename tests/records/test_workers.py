import os
import signal
import sys

import pytest

from gentool.records import GentoolError, RecordError
from gentool.records.workers import map_forked

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has workers")


def test_results_come_in_order_from_other_processes():
    results = map_forked(lambda n: (n * n, os.getpid()), range(9), cores=2)
    assert [square for square, _ in results] == [n * n for n in range(9)]
    assert os.getpid() not in {pid for _, pid in results}


def test_a_few_tasks_stay_in_this_process():
    assert map_forked(lambda _: os.getpid(), range(3), cores=2) == [os.getpid()] * 3


def test_a_workers_error_is_the_callers():
    def fail(n):
        raise RecordError(f"task {n}")

    with pytest.raises(RecordError, match="task 0"):
        map_forked(fail, range(4), cores=2)


def test_a_killed_worker_is_a_message_and_no_hang():
    with pytest.raises(GentoolError, match="more memory"):
        map_forked(lambda _: os.kill(os.getpid(), signal.SIGKILL), range(4), cores=2)
