"""What the one loop and the one record layer promise of every kind of model."""

import json
import shutil
import time

import numpy as np
import pytest

from gentool.storage import open_model


def untimed(value):
    if isinstance(value, dict):
        return {key: untimed(part) for key, part in value.items() if key != "seconds"}
    return value


def contents(folder):
    """Every file's bytes, less the clock readings in the config and the log."""
    files = {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}
    for path, content in files.items():
        if path.name in ("config.json", "metrics.jsonl"):
            texts = content.splitlines() if path.suffix == ".jsonl" else [content]
            files[path] = [untimed(json.loads(text)) for text in texts]
    return files


def test_a_killed_run_ends_with_the_model_of_an_unbroken_one(
    kind, run_here, kill_repeatedly, tmp_path
):
    line = f"train {kind.name} train.jsonl {kind.options} --checkpoint-seconds 0.05 --out"
    began = time.monotonic()
    run_here(f"{line} unbroken")
    seconds, partial = time.monotonic() - began, tmp_path / "m.partial"
    progress = partial / ("run.json" if kind.name == "ngram" else "stage-1.safetensors")
    for _ in kill_repeatedly(f"{line} m", seconds, progress):
        assert contents(tmp_path / "m") == contents(tmp_path / "unbroken")
        shutil.rmtree(tmp_path / "m")


def test_two_ranks_match_one_process_with_the_same_batches(kind, run_here, start_ranks, tmp_path):
    line = f"train {kind.name} train.jsonl {kind.options} --precision fp32"
    ranks = start_ranks(*[f"{line} --out two --tee"] * 2)
    run_here(f"{line} --out one --accumulate 2")
    first, second = (rank.ends_with(0) for rank in ranks)
    assert (len(first.stdout.splitlines()), second.stdout) == (len(kind.records), "")
    one, two = (open_model(tmp_path / name, None).arrays() for name in ("one", "two"))
    assert one.keys() == two.keys()
    for name in one:
        np.testing.assert_allclose(two[name], one[name], atol=1e-4, err_msg=name)


@pytest.mark.gpu
def test_a_run_killed_on_a_gpu_resumes_there_and_its_model_runs_on_a_cpu(kind, start, tmp_path):
    if kind.name == "ngram":
        pytest.skip("it counts on the CPU")
    line = f"train {kind.name} train.jsonl {kind.options} --checkpoint-seconds 0 --out m"
    child = start(line).wait_until((tmp_path / "m.partial/stage-1.safetensors").exists)
    child.process.kill()
    child.process.join()
    assert "resuming" in start(line).ends_with(0).stderr
    line = f"{kind.infer} train.jsonl --model m --precision fp32 --device"
    cpu, gpu = (child.ends_with(0) for child in [start(f"{line} cpu"), start(f"{line} cuda")])
    assert len(cpu.stdout.splitlines()) == len(gpu.stdout.splitlines()) == len(kind.records)
