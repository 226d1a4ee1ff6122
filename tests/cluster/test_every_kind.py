"""What the one loop and the one record layer promise of every kind of model."""

import json
import os
import shutil
import time

import numpy as np
import pytest

from gentool.records import read_records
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


@pytest.fixture(scope="module")
def trained():
    return {}


@pytest.fixture
def unbroken(kind, trained, run_here, tmp_path):
    """The folder of a run that nothing disturbed, and the seconds that it took."""
    if kind.name not in trained:
        began = time.monotonic()
        run_here(f"train {kind.name} train.jsonl {kind.options} --out unbroken")
        trained[kind.name] = tmp_path / "unbroken", time.monotonic() - began
    return trained[kind.name]


def test_a_killed_run_ends_with_the_model_of_an_unbroken_one(
    kind, unbroken, kill_repeatedly, tmp_path
):
    line = f"train {kind.name} train.jsonl {kind.options} --checkpoint-seconds 0.02 --out m"
    progress = "run.json" if kind.name == "ngram" else "stage-1.safetensors"
    for _ in kill_repeatedly(line, unbroken[1], tmp_path / "m.partial" / progress):
        assert contents(tmp_path / "m") == contents(unbroken[0])
        shutil.rmtree(tmp_path / "m")


def test_shards_give_the_texts_of_a_single_run(kind, unbroken, run_here, tmp_path):
    line = f"{kind.infer} train.jsonl --model {unbroken[0]} --precision fp32"
    for shard in ("1/1", "1/2", "2/2"):
        run_here(f"{line} --shard {shard} --output shards/{shard}")

    def texts(*shards):
        records = read_records([tmp_path / "shards" / shard for shard in shards])
        return [[record.get(key) for key in ("output", "segments", "facts")] for record in records]

    assert texts("1/2", "2/2") == texts("1/1")
    assert len(texts("1/1")) == len(kind.records)


@pytest.mark.skipif("KILLS" not in os.environ, reason="slow: make -C recipes/slurm kills")
def test_a_killed_run_of_its_model_ends_with_the_bytes_of_an_unbroken_one(
    kind, unbroken, start, write, kill_repeatedly, tmp_path
):
    line, seconds, copies = f"{kind.infer} in --model {unbroken[0]}", 0, 32
    while seconds < 4:  # long enough for progress to be saved several times
        copies *= 2
        write("in", (record | {"id": n} for n, record in enumerate([*kind.records] * copies)))
        began = time.monotonic()
        whole, seconds = start(line).ends_with(0).stdout, time.monotonic() - began
    progress = tmp_path / "out.partial/progress.json"
    for _ in kill_repeatedly(f"{line} --output out", seconds / 2, progress):
        assert (tmp_path / "out").read_text() == whole
        (tmp_path / "out").unlink()


def test_two_ranks_match_one_process_with_the_same_batches(
    kind, run_here, start_ranks, tmp_path, monkeypatch
):
    monkeypatch.setenv("GENTOOL_PRECISION", "fp32")
    line = f"train {kind.name} train.jsonl {kind.options}"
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
