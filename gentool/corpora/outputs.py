"""Joining a system's outputs to the records that they were made from."""

import csv
from collections.abc import Iterable, Iterator

from gentool.corpora.e2e import parse_mr
from gentool.corpora.lines import read_lines
from gentool.records import GentoolError, Record, attempt, counted, has_failed
from gentool.records.files import Source, name_of


def join_outputs(records: Iterable[Record], source: Source, encoding: str) -> Iterator[Record]:
    """Give record N the output N: a line of plain text, or a row of an E2E challenge file.

    Everything is checked first, so that no later stage scores a misaligned part.
    """
    lines = [line.strip() for line in read_lines(source, encoding)]
    is_challenge_file = bool(lines) and lines[0].replace('"', "").lower() == "mr\toutput"
    numbered = list(enumerate(lines, 1))
    if is_challenge_file:
        numbered = [(number, line) for number, line in numbered[1:] if line]
    records = list(records)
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
    yield from records


def _output_of_row(line: str, record: Record, location: str) -> str:
    mr, *output = next(csv.reader([line.replace("\r", " ")], delimiter="\t"))
    if not has_failed(record) and attempt(parse_mr, mr) != record["table"]:
        raise GentoolError(
            f"{location}: the MR is not the table at this place in the data; "
            "give the data that these outputs were made from, in the same order"
        )
    return " ".join(output).strip()
