import os
import subprocess
import sys

import pytest
import torch

from gentool.nn.device import inference_dtype, mixed_precision
from gentool.nn.hardware import chosen

CPU = torch.device("cpu")


@pytest.mark.parametrize(("name", "dtype"), [("bf16", torch.bfloat16), ("fp32", torch.float32)])
def test_products_and_weights_have_the_chosen_precision(name, dtype):
    chosen.precision = name
    with mixed_precision(CPU):
        assert (torch.eye(2) @ torch.eye(2)).dtype == inference_dtype(CPU) == dtype


def test_a_gpu_that_is_not_there_is_named(start, hotel_file):
    failed = start("train facts hotels.jsonl --out m --device cuda:99").ends_with(1)
    assert "no cuda:99" in failed.stderr and "--device cpu" in failed.stderr
    assert "cuda:N" in start("generate --device gpu").ends_with(2).stderr


@pytest.mark.skipif(sys.platform != "linux", reason="asks GNU OpenMP for its settings")
def test_threads_are_set_before_torch_loads_and_nothing_is_written_at_home(tmp_path):
    env = {name: value for name, value in os.environ.items() if "OMP_" not in name}
    done = subprocess.run(
        [sys.executable, "-m", "gentool", "generate", "--threads", "3"],
        input='{"name": "Aromi", "food": "Thai"}',
        env=env | {"OMP_DISPLAY_ENV": "verbose", "HOME": str(tmp_path)},
        capture_output=True,
        text=True,
        check=True,
    )
    assert "OMP_NUM_THREADS = '3'" in done.stderr and "GOMP_SPINCOUNT = '1000'" in done.stderr
    assert not [*tmp_path.iterdir()]
