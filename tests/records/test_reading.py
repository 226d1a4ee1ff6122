import bz2
import gzip
import lzma
import os
import sys
import tracemalloc

import pytest

from gentool.records import (
    GentoolError,
    framing,
    map_batches,
    read_records,
    with_table,
    write_records,
)


def numbered(count):
    return b"".join(b'{"id": %d, "name": "%s"}\n' % (n, b"x" * 200) for n in range(count))


def unchanged(records, size=100):
    return map_batches(records, lambda batch: batch, size=size)


@pytest.mark.parametrize(
    ("suffix", "pack"),
    [("", bytes), (".gz", gzip.compress), (".bz2", bz2.compress), (".xz", lzma.compress)],
)
def test_batches_from_a_file_depend_only_on_position(tmp_path, suffix, pack):
    path = tmp_path / f"in.jsonl{suffix}"
    path.write_bytes(pack(numbered(10_000)))
    sizes = []

    def process(batch):
        sizes.append(len(batch))
        return batch

    ids = [record["id"] for record in map_batches(read_records([path]), process, size=3000)]
    assert ids == list(range(10_000))
    assert sizes == [3000, 3000, 3000, 1000]


def test_large_records_come_fewer_to_a_batch(tmp_path):
    (tmp_path / "in").write_text(('{"a": "' + "x" * 800_000 + '"}\n') * 7)
    records = read_records([tmp_path / "in"])
    sizes = map_batches(records, lambda batch: [{"n": len(batch)}] * len(batch), size=100)
    assert [record["n"] for record in sizes] == [3, 3, 3, 3, 3, 3, 1]


def test_a_batch_from_a_pipe_is_whatever_has_arrived():
    reader, writer = os.pipe()
    sizes = map_batches(
        read_records([f"/dev/fd/{reader}"]), lambda batch: [{"n": len(batch)}] * len(batch), size=9
    )
    os.write(writer, b'{}\n{}\n\n{"half": ')
    assert [next(sizes), next(sizes)] == [{"n": 2}] * 2
    os.write(writer, b"1}\n")
    assert next(sizes) == {"n": 1}
    os.close(writer)
    assert list(sizes) == []
    os.close(reader)


def test_marks_blank_lines_and_line_endings_change_nothing(tmp_path):
    path = tmp_path / "in.jsonl"
    path.write_bytes(b'\xef\xbb\xbf{"a": 1}\r\n\r\n  \n{"a": 2}')
    records = list(read_records([path]))
    assert records == [{"a": 1}, {"a": 2}]
    assert records[1].location == f"{path}:4"


def test_a_line_may_span_many_reads(tmp_path):
    path = tmp_path / "in.jsonl"
    path.write_text('{}\n{"a": "' + "é" * 2_000_000 + '"}\n{}\n', encoding="utf-8")
    assert list(read_records([path])) == [{}, {"a": "é" * 2_000_000}, {}]


def test_a_line_over_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(framing, "MAX_RECORD_BYTES", 2**20)
    path = tmp_path / "in.jsonl"
    path.write_bytes(b"{}\n" + b"x" * 2**22)
    with pytest.raises(GentoolError, match=r"in\.jsonl:2: over 1 MiB"):
        list(read_records([path]))


def test_records_before_the_break_in_a_file_come_out(tmp_path):
    path = tmp_path / "in.jsonl.gz"
    path.write_bytes(gzip.compress(numbered(50))[:-4])
    seen = []
    with pytest.raises(GentoolError, match="cut short"):
        seen.extend(unchanged(read_records([path])))
    assert len(seen) == 50


def test_a_missing_file_is_named_before_any_work(tmp_path):
    (tmp_path / "a").write_text("{}\n")
    with pytest.raises(GentoolError, match="b: No such file"):
        next(read_records([tmp_path / "a", tmp_path / "b"]))


def test_field_reads_another_key_and_loses_nothing(tmp_path, caplog):
    path = tmp_path / "in.jsonl"
    path.write_text('{"name": "Aromi", "blurb": "new", "target": "old"}\n')
    (record,) = read_records([path], {"target": "blurb", "output": "typo"})
    assert with_table(record) == {
        "table": {"name": "Aromi"},
        "target": "new",
        "blurb": "new",
        "original_target": "old",
    }
    assert caplog.messages == ["no record had the key 'typo'; check --field output=typo"]


def test_memory_does_not_grow_with_the_stream(tmp_path, monkeypatch):
    def peak(count):
        path = tmp_path / "in.jsonl"
        path.write_bytes(numbered(count))
        tracemalloc.start()
        write_records(unchanged(read_records([path])))
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    with open(os.devnull, "w") as sink:  # noqa: PTH123
        monkeypatch.setattr(sys, "stdout", sink)
        # 14 MB more input. The peak varies by up to one read, with where the reads fall.
        assert peak(80_000) < peak(20_000) + 2**20
