"""What batch jobs need of the record layer."""

import os
import threading

import pytest

from gentool.records import (
    OnError,
    available_cores,
    content_seed,
    cores,
    map_batches,
    read_records,
)
from gentool.records.examples import Examples
from gentool.records.keys import text_of
from gentool.records.snapshot import Snapshot


def test_every_line_of_text_is_a_record(tmp_path):
    (tmp_path / "in").write_bytes(b'\xef\xbb\xbfone\r\n\n  \n{"a": 1}\n\xff\nlast')
    records = [*read_records([tmp_path / "in"], format="text")]
    assert [record.get("text") for record in records] == ["one", "", "  ", '{"a": 1}', None, "last"]
    assert "in:5: not utf-8 text" in records[4]["error"]
    (tmp_path / "in").write_text("one\n")
    assert [*read_records([tmp_path / "in"], format="text")] == [{"text": "one"}]


def test_a_pipe_can_be_read_again_and_has_the_fingerprint_of_its_file(tmp_path):
    content = '{"n": 1.50}\n\n' + f'{{"n": "{"x" * 999}"}}\n' * 3000
    (tmp_path / "file").write_text(content)
    os.mkfifo(tmp_path / "pipe")
    threading.Thread(target=(tmp_path / "pipe").write_text, args=[content]).start()
    pipe, file = (Snapshot(read_records([tmp_path / name])) for name in ("pipe", "file"))
    assert (pipe.fingerprint, len(pipe)) == (file.fingerprint, 3001)
    assert [*zip(pipe, pipe, strict=True)] == [*zip(file, file, strict=True)]
    assert [record.location for record in pipe[1:2]] == [f"{tmp_path}/pipe:3"]
    assert Snapshot(read_records([tmp_path / "file"], {"a": "n"})).fingerprint != file.fingerprint


def test_a_bad_example_is_reported_in_one_pass_only(tmp_path, caplog):
    records = [{"text": "a"}, {}, {"error": "earlier"}, {"text": "b"}]
    examples = Examples(records, lambda r: text_of(r, "text"), OnError(keep=True), tmp_path)
    assert [*examples] == [*examples] == ["a", "b"]
    assert caplog.text.count("record 2") == 1
    assert ["error" in record for record in examples.annotated()] == [False, True, True, False]


def test_a_batch_is_halved_until_it_fits_in_memory():
    def process(batch):
        if sum(record["size"] for record in batch) > 4:
            raise MemoryError
        return [record | {"beside": len(batch) - 1} for record in batch]

    records = [{"size": size} for size in (1, 1, 1, 1, 2, 2, 9, 3)]
    results = [*map_batches(records, process, size=8, on_error=OnError(keep=True))]
    assert [result.get("beside") for result in results] == [3, 3, 3, 3, 1, 1, None, 0]
    assert results[6]["error"].startswith("record 7: out of memory")


def test_a_seed_follows_content_but_not_the_order_of_keys():
    assert content_seed(0, {"a": 1, "b": 2}) == content_seed(0, {"b": 2, "a": 1})
    seeds = {content_seed(0, "a", "b"), content_seed(1, "a", "b"), content_seed(0, "ab")}
    assert len(seeds) == 3 and max(seeds) < 2**63


@pytest.mark.parametrize(
    ("membership", "files", "env", "expected"),
    [
        ("0::/a/b", {"a/b/cpu.max": "max 100000"}, {}, 16),
        ("0::/a/b", {"a/b/cpu.max": "800000 100000", "a/cpu.max": "350000 100000"}, {}, 3),
        ("0::/", {"cpu.max": "50000 100000"}, {}, 1),
        ("1:cpu:/x", {"cpu/cpu.cfs_quota_us": "200", "cpu/cpu.cfs_period_us": "100"}, {}, 2),
        ("1:cpu:/x", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100"}, {}, 16),
        ("0::/", {f"cpu{n}/topology/thread_siblings_list": "0,8" for n in (0, 8)}, {}, 15),
        ("0::/", {}, {"SLURM_CPUS_PER_TASK": "4"}, 4),
        ("0::/", {}, {"SLURM_CPUS_PER_TASK": "4", "OMP_NUM_THREADS": "6"}, 6),
    ],
)
def test_the_cores_are_the_jobs_own(tmp_path, monkeypatch, membership, files, env, expected):
    for name, content in (files | {"membership": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content + "\n")
    monkeypatch.setattr(cores, "CGROUPS", tmp_path)
    monkeypatch.setattr(cores, "CPUS", tmp_path)
    monkeypatch.setattr(cores, "MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(16))
    monkeypatch.setattr(os, "environ", env)
    assert available_cores() == expected
