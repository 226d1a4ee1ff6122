"""Seeded properties of the record layer, against the standard library's JSON."""

import json
import random

import pytest

from gentool.records import GentoolError, framing, parse_table, read_records
from gentool.records.codec import format_json, parse_record

ALPHABET = 'ab ,:"\\/{}[]\n\r\t\0é\u0301東\u2028\x85😀1.5e+'
SEEDS = range(30)


def text(chance):
    return "".join(chance.choices(ALPHABET, k=chance.randrange(8)))


def value(chance, depth=0):
    makers = [
        lambda: text(chance),
        lambda: chance.choice([None, True, False, 0, -7, 10**25]),
        lambda: chance.uniform(-1, 1) * 10 ** chance.randrange(-30, 30),
        lambda: [value(chance, depth + 1) for _ in range(chance.randrange(4))],
        lambda: record(chance, depth + 1),
    ]
    return chance.choice(makers[: 3 if depth > 3 else 5])()


def record(chance, depth=0):
    return {text(chance): value(chance, depth) for _ in range(chance.randrange(4))}


def layouts(records, chance):
    def dump(value, **options):
        return json.dumps(value, ensure_ascii=chance.random() < 0.5, **options)

    yield "\n".join(map(dump, records))
    yield "\n\n" + "\r\n \r\n".join(map(dump, records)) + "\r\n"
    yield dump(records)
    yield dump(records, indent=2).replace("\n", "\r\n")
    yield dump(records[:2], indent="\t") + "\n" + dump(records[2:])
    yield "\n".join(dump(each, indent=1) for each in records)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_record_comes_back_from_its_one_line(seed):
    chance = random.Random(seed)
    for each in (record(chance) for _ in range(50)):
        line = format_json(parse_record(json.dumps(each)))
        assert line.splitlines() == [line]
        assert json.loads(line) == each


@pytest.mark.parametrize("seed", SEEDS)
def test_layout_encoding_and_the_size_of_reads_change_no_record(seed, tmp_path, monkeypatch):
    chance, path = random.Random(seed), tmp_path / "in"
    records = [{"first": 1}, *(record(chance) for _ in range(6))]
    for content in layouts(records, chance):
        monkeypatch.setattr(framing, "_READ_BYTES", chance.choice([1, 2, 3, 7, 4096]))
        saved, named = chance.choice([("utf-8",) * 2, ("utf-8-sig", "utf-8"), ("utf-16",) * 2])
        path.write_bytes(content.encode(saved))
        assert list(read_records([path], encoding=named)) == records


@pytest.mark.parametrize("seed", SEEDS)
def test_a_file_that_is_cut_short_is_never_taken_for_whole(seed, tmp_path):
    chance, path = random.Random(seed), tmp_path / "in"
    records = [record(chance) for _ in range(5)]
    content = json.dumps(records, indent=chance.choice([None, 1]))
    path.write_text(content[: chance.randrange(8, len(content))])
    seen = []
    with pytest.raises(GentoolError, match=r"in:\d+: the JSON is cut short"):
        seen.extend(read_records([path]))
    assert seen == records[: len(seen)]


@pytest.mark.parametrize("seed", SEEDS)
def test_any_value_is_a_table_of_tidy_text_or_a_clear_error(seed):
    chance = random.Random(seed)
    for _ in range(100):
        try:
            table = parse_table(value(chance))
        except GentoolError as error:
            assert ";" in str(error)
        else:
            assert all(item and item == item.strip() for cell in table for item in cell.items)
