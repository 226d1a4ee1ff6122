"""A record as a line of JSON, in which numbers keep their spelling."""

import json
import math
import re
from typing import Any, ClassVar, NoReturn, Self

from gentool.records.errors import RecordError
from gentool.records.limits import MAX_DEPTH, MAX_VALUES
from gentool.records.record import Record

_TOO_DEEP = f"the record is nested over {MAX_DEPTH} deep; flatten it"
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?')
_MAY_HOLD_FLOAT = re.compile(r"[.+-][0-9]+[,}\]]")  # how 1.5, 1e+16 and 1e-07 end


class SpelledFloat(float):
    """A number such as 12.50 or 1e3, which prints as it was written."""

    spelling: str
    is_in_use: ClassVar[bool] = False
    """Until this process has made one, no record has to be searched for them."""

    def __new__(cls, spelling: str) -> Self:
        number = super().__new__(cls, spelling)
        SpelledFloat.is_in_use = True
        number.spelling = str(spelling)
        return number

    def __repr__(self) -> str:
        return self.spelling


def _parse_float(spelling: str) -> float:
    number = float(spelling)
    if math.isinf(number):
        raise ValueError(spelling)
    return number if repr(number) == spelling else SpelledFloat(spelling)


def _refuse_constant(name: str) -> NoReturn:
    raise RecordError(f"{name} is not JSON; write null for a missing value")


_decode = json.JSONDecoder(parse_float=_parse_float, parse_constant=_refuse_constant).decode
_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, check_circular=False).encode


def parse_record(line: str) -> Record:
    if not line.lstrip().startswith("{"):
        raise RecordError(_describe_non_object(line.strip()))
    if len(line) > MAX_VALUES and _has_too_many_values(line):
        raise RecordError(f"the record has over {MAX_VALUES:,} values; split it")
    try:
        record: Record = _decode(line)
    except json.JSONDecodeError as error:
        raise RecordError(
            f"broken JSON at column {error.colno} ({error.msg.removesuffix(' at')}); "
            "write one whole object on each line"
        ) from None
    except ValueError:
        raise RecordError("a number is too large; write it as a string") from None
    except RecursionError:
        raise RecordError(_TOO_DEEP) from None
    if line.count("{") + line.count("[") > MAX_DEPTH and _depth(record) > MAX_DEPTH:
        raise RecordError(_TOO_DEEP)
    return record


def _has_too_many_values(line: str) -> bool:
    """Counted before parsing, after which they would take thirty times the line's memory."""

    def count(text: str) -> int:
        return sum(map(text.count, ",:[{"))

    if count(line) <= MAX_VALUES:
        return False
    outside_strings, strings = _STRING.subn("", line, count=MAX_VALUES)
    return max(strings + 1, count(outside_strings)) > MAX_VALUES


def _describe_non_object(line: str) -> str:
    if line.startswith("["):
        return "this array is not a record; give a file that is one array of objects, or none"
    return (
        f"{line[:40]!r} is plain text, not a JSON object; give `generate` --format jsonl to get "
        "records from it, make them with `preprocess --from csv` or `--from documents`, or read "
        "a text from each line with --input-format text"
    )


def _depth(record: Record) -> int:
    depth = 0
    level: list[Any] = [record]
    while level:
        depth += 1
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, (dict, list))
        ]
    return depth


def format_json(value: Any) -> str:
    if isinstance(value, SpelledFloat):
        return value.spelling
    text = _encode(value)
    # The C encoder respells every float, so the parts that may hold one are written here.
    if SpelledFloat.is_in_use and _MAY_HOLD_FLOAT.search(text):
        if isinstance(value, dict):
            pairs = (f"{_encode(str(key))}: {format_json(item)}" for key, item in value.items())
            text = "{" + ", ".join(pairs) + "}"
        elif isinstance(value, list | tuple):
            text = "[" + ", ".join(map(format_json, value)) + "]"
    if text.isascii():
        return text
    # JSON allows these bare, but some readers end a line at them.
    return text.replace("\x85", r"\u0085").replace("\u2028", r"\u2028").replace("\u2029", r"\u2029")
