"""Pairs of texts: a source, a tab and a target on each line, with no quoting."""

from collections.abc import Iterator, Sequence

from gentool.corpora.lines import read_lines
from gentool.records import Record, RecordError, counted
from gentool.records.files import Source, name_of
from gentool.records.record import located, unreadable

_HEADERS = (["source", "target"], ["text", "target"], ["src", "tgt"], ["src", "trg"])


def read_tsv(sources: Sequence[Source], *, encoding: str) -> Iterator[Record]:
    for source in sources:
        name = name_of(source)
        for number, line in enumerate(read_lines(source, encoding), 1):
            values = [value.strip() for value in line.split("\t")]
            is_header = number == 1 and [value.lower() for value in values[:2]] in _HEADERS
            if is_header or not any(values):
                continue
            location = f"{name}:{number}"
            if len(values) < 2 or any(values[2:]):
                fault = RecordError(
                    f"the line has {counted(len(values) - 1, 'tab')}; write a source, one tab and "
                    "a target, or choose two columns with `cut -f 1,2`"
                )
                yield unreadable(line.rstrip("\r\n"), location, fault)
            else:
                yield located({"text": values[0], "target": values[1]}, location)
