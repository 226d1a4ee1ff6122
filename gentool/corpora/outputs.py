"""Joining a system's outputs to the records that they were made from."""

import csv
import json
from collections.abc import Iterable, Iterator
from contextlib import suppress

from gentool.corpora.e2e import parse_mr
from gentool.corpora.lines import read_lines
from gentool.records import GentoolError, Record, attempt, counted, has_failed, notify
from gentool.records.files import Source, name_of


def join_outputs(records: Iterable[Record], source: Source, encoding: str) -> Iterator[Record]:
    """Give each record its output: by position, or by `id` from a JSON object of predictions.

    Everything is checked first, so that no later stage scores a misaligned part.
    """
    lines = [line.strip() for line in read_lines(source, encoding)]
    records = list(records)
    if predictions := _predictions(lines):
        _join_by_id(records, predictions, source)
    else:
        _join_by_position(records, lines, source)
    yield from records


def _predictions(lines: list[str]) -> dict[str, str] | None:
    with suppress(ValueError, RecursionError):
        content = json.loads("\n".join(lines))
        if isinstance(content, dict):
            return content
    return None


def _join_by_id(records: list[Record], predictions: dict[str, str], source: Source) -> None:
    ids = [str(record.get("id")) for record in records if not has_failed(record)]
    if missing := [id for id in ids if not isinstance(predictions.get(id), str)]:
        raise GentoolError(
            f"{name_of(source)}: no text for {len(missing):,} of {counted(len(ids), 'record')}, "
            f"such as the id {missing[0]!r}; give a JSON object of each record's id to its output"
        )
    if extra := predictions.keys() - ids:
        notify(f"{name_of(source)}: {counted(len(extra), 'output')} left out: no record has the id")
    for record in records:
        if not has_failed(record):
            record["output"] = predictions[str(record.get("id"))]


def _join_by_position(records: list[Record], lines: list[str], source: Source) -> None:
    """Record N gets a line of plain text, or a row of an E2E challenge file."""
    is_challenge_file = bool(lines) and lines[0].replace('"', "").lower() == "mr\toutput"
    numbered = list(enumerate(lines, 1))
    if is_challenge_file:
        numbered = [(number, line) for number, line in numbered[1:] if line]
    if len(numbered) != len(records):
        if bad := next(filter(has_failed, records), None):  # the likelier cause
            raise GentoolError(bad["error"])
        raise GentoolError(
            f"{name_of(source)}: {counted(len(numbered), 'output')} for "
            f"{counted(len(records), 'record')}; give one line for each record, in the same order"
        )
    for record, (number, line) in zip(records, numbered, strict=True):
        if is_challenge_file:
            line = _output_of_row(line, record, f"{name_of(source)}:{number}")
        record["output"] = line


def _output_of_row(line: str, record: Record, location: str) -> str:
    mr, *output = next(csv.reader([line.replace("\r", " ")], delimiter="\t"))
    if not has_failed(record) and attempt(parse_mr, mr) != record.get("table"):
        raise GentoolError(
            f"{location}: the MR is not the table at this place in the data; "
            "give the data that these outputs were made from, in the same order"
        )
    return " ".join(output).strip()
