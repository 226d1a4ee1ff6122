"""--shard and --output."""

import gzip
import json
import os
import shutil
import stat
import time

import pytest

from gentool.storage.folder import BUNDLED

FOODS = ["Thai", "Italian", "French", "Indian"]


def tables(count):
    for n in range(count):
        table = {"name": f"Place {n}", "food": FOODS[n % 4], "area": "riverside" * (n % 3 > 0)}
        yield {"id": n, "table": table, "target": [f"Place {n} is good."] * (1 + n % 2)}


@pytest.fixture
def stopped(start, write, tmp_path):
    """The line of a run that met a bad record after its first batch."""
    shutil.copytree(BUNDLED / "e2e", tmp_path / "m")
    write("in", [*tables(300), {}, *tables(9)])
    line = "segment-hsmm in --model m --output out"
    assert "in:301" in start(line).ends_with(1).stderr
    assert not (tmp_path / "out").exists()
    return line


@pytest.mark.parametrize(("command", "count"), [("segment-hsmm", 3000), ("generate --vary", 3000)])
def test_a_killed_run_ends_with_the_bytes_of_an_unbroken_one(
    start, write, kill_repeatedly, tmp_path, command, count
):
    write("in", tables(count * (4 if "KILLS" in os.environ else 1)))
    began = time.monotonic()
    unbroken = start(f"{command} in").ends_with(0).stdout
    seconds, progress = time.monotonic() - began, tmp_path / "out.partial/progress.json"
    for _ in kill_repeatedly(f"{command} in --output out", seconds / 2, progress):
        assert (tmp_path / "out").read_text() == unbroken
        (tmp_path / "out").unlink()
    assert [path.name for path in tmp_path.iterdir()] == ["in"]


def test_a_run_goes_on_past_what_stopped_it_and_counts_every_record(start, stopped, tmp_path):
    resumed = start(f"{stopped} --on-error keep").ends_with(0).stderr
    assert "resuming after 256 records" in resumed and "1 of 310 records failed" in resumed
    whole = start("segment-hsmm in --model m --on-error keep").ends_with(0).stdout
    assert (tmp_path / "out").read_text() == whole


@pytest.mark.parametrize("changed", ["in", "m/templates.jsonl"])
def test_other_input_or_another_model_starts_over(start, stopped, tmp_path, changed):
    (tmp_path / changed).write_text((tmp_path / changed).read_text().replace("name", "Name", 1))
    assert "starting over" in start(f"{stopped} --on-error keep").ends_with(0).stderr
    assert len((tmp_path / "out").read_text().splitlines()) == 450 + 1 + 13


@pytest.mark.parametrize(("count", "parts"), [(20, 3), (2, 3)])
def test_shards_join_with_cat(start, write, count, parts):
    path = write("in", tables(count))
    path.write_text(path.read_text().replace("\n", "\n\n", 1))
    line = "generate --vary --format jsonl"
    shards = [start(f"{line} --shard {k}/{parts}", stdin=path) for k in range(1, parts + 1)]
    whole = start(f"{line} in").ends_with(0).stdout
    assert "".join(shard.ends_with(0).stdout for shard in shards) == whole
    assert max(len(shard.stdout.splitlines()) for shard in shards) == -(-count // parts)


@pytest.mark.parametrize("shard", ["0/4", "5/4", "1", "1/0", "a/b"])
def test_a_shard_that_does_not_exist_is_wrong_usage(start, shard):
    assert "K from 1 to N" in start(f"generate --shard {shard}").ends_with(2).stderr


def test_an_output_keeps_its_permissions_and_is_compressed_by_its_suffix(start, write, tmp_path):
    write("in", tables(3))
    (out := tmp_path / "out.gz").touch(0o600)
    start("generate in --format jsonl --output out.gz").ends_with(0)
    lines = gzip.decompress(out.read_bytes()).splitlines()
    assert [json.loads(line)["id"] for line in lines] == [0, 1, 2]
    assert stat.S_IMODE(out.stat().st_mode) == 0o600


def test_a_failed_run_leaves_the_old_output_and_no_special_file_is_replaced(start, write, tmp_path):
    write("in", [{}])
    (tmp_path / "out").write_text("old")
    start("generate in --output out").ends_with(1)
    os.mkfifo(tmp_path / "pipe")
    assert "not a plain file" in start("generate in --output pipe").ends_with(1).stderr
    assert (tmp_path / "out").read_text() == "old"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in", "out", "pipe"]
