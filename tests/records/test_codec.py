import json
import pickle

import pytest

from gentool.records import RecordError
from gentool.records.codec import format_json, parse_record
from gentool.records.limits import MAX_DEPTH


@pytest.mark.parametrize(
    "number", ["12.50", "5.0", "0.10", "1e3", "1E+20", "-1.250e-7", "7", "12345678901234567890123"]
)
def test_numbers_keep_their_spelling(number):
    line = f'{{"a": {number}, "b": [{{"c": [1, {number}, "2.50", null]}}]}}'
    record = parse_record(line)
    assert record == json.loads(line)
    assert str(record["a"]) == f"{record['a']}" == number
    assert format_json(record) == line
    assert format_json(pickle.loads(pickle.dumps(record))) == line


def test_any_text_takes_one_line_and_comes_back():
    record = {"text": 'Zoë 東京 "1.5"\n\r\x0b\x1c\x85\u2028\u2029\\'}
    line = format_json(record)
    assert line.splitlines() == [line]
    assert "Zoë 東京" in line
    assert json.loads(line) == record


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"a": 1', "broken JSON at column 8"),
        ('{"a": 1} {"a": 2}', "one whole object"),
        ('[{"a": 1}]', "array"),
        ("Aromi is a pub.", "--format jsonl"),
        ('{"a": NaN}', "write null"),
        ('{"a": 1e999}', "too large"),
        ('{"a": ' + "9" * 5000 + "}", "too large"),
        ('{"a": ' + "[" * MAX_DEPTH + "]" * MAX_DEPTH + "}", "nested"),
        ('{"a": ' + "[" * 100_000, "nested"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_lines_say_what_is_wrong(line, message):
    with pytest.raises(RecordError, match=message):
        parse_record(line)


def test_the_deepest_record_allowed_can_be_written():
    line = '{"a": ' + "[" * (MAX_DEPTH - 1) + "1.50" + "]" * (MAX_DEPTH - 1) + ', "b": []}'
    assert format_json(parse_record(line)) == line
