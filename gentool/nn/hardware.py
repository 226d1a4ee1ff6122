"""The choice of device, precision and threads. It can be made before torch is imported."""

import ctypes
import os
import sys
from dataclasses import dataclass
from typing import Literal

from gentool.records import available_cores

Precision = Literal["auto", "bf16", "fp32"]

# How long an idle OpenMP thread spins before it sleeps. At the usual 300,000, two commands of one
# pipe take the cores from each other's workers and run many times slower.
SPIN_COUNT = 1000
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3  # from malloc.h


@dataclass
class Choice:
    device: str = "auto"
    precision: Precision = "auto"


chosen = Choice()


def configure(
    device: str = "auto", precision: Precision = "auto", threads: int | None = None
) -> None:
    """Set the hardware for the models that this process loads or trains from now on."""
    chosen.device, chosen.precision = device, precision
    threads = threads or available_cores()
    os.environ["OMP_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = str(threads)
    if "OMP_WAIT_POLICY" not in os.environ:
        os.environ.setdefault("GOMP_SPINCOUNT", str(SPIN_COUNT))
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(threads)
    if sys.platform == "linux":
        _keep_freed_memory()


def _keep_freed_memory() -> None:
    """glibc would hand each step's large tensors back, and the next would fault them in again."""
    mallopt = ctypes.CDLL(None).mallopt
    mallopt(M_MMAP_THRESHOLD, 32 * 2**20)  # the most that it allows
    mallopt(M_TRIM_THRESHOLD, 2**30)
