"""How many CPUs a job may use, which on a cluster is seldom how many the machine has."""

import os
import sys
from contextlib import suppress
from pathlib import Path

CGROUPS = Path("/sys/fs/cgroup")
CPUS = Path("/sys/devices/system/cpu")
MEMBERSHIP = Path("/proc/self/cgroup")


def available_cores() -> int:
    """OMP_NUM_THREADS, or else the least of the affinity, Slurm's count and the CPU quota."""
    if asked := _count("OMP_NUM_THREADS"):
        return asked
    allowed = _physical_cores() if sys.platform == "linux" else os.cpu_count()
    return min(filter(None, [allowed or 1, _count("SLURM_CPUS_PER_TASK"), *_quotas()]))


def _physical_cores() -> int:
    """Among the CPUs of this process's affinity. Two threads on one core multiply no faster."""
    files = [CPUS / f"cpu{cpu}/topology/thread_siblings_list" for cpu in os.sched_getaffinity(0)]
    return len({file.read_text() if file.exists() else file for file in files})


def _count(variable: str) -> int | None:
    value = os.environ.get(variable, "")
    return int(value) if value.isdecimal() else None


def _quotas() -> list[int]:
    """The whole CPUs that this process's control group, and each one above it, allows."""
    quotas = []
    for line in MEMBERSHIP.read_text().splitlines() if MEMBERSHIP.exists() else ():
        _, controllers, path = line.split(":", 2)
        names = ("cpu.cfs_quota_us", "cpu.cfs_period_us") if controllers else ("cpu.max",)
        group = Path(path.lstrip("/"))
        for folder in (CGROUPS / controllers / part for part in (group, *group.parents)):
            with suppress(OSError):
                quota, period = " ".join((folder / name).read_text() for name in names).split()
                if quota.isdecimal():
                    quotas.append(max(1, int(quota) // int(period)))
    return quotas
