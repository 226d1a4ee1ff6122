"""Parallel text: a file of sources, and files whose line N is a reference for its line N."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from gentool.corpora.lines import read_lines
from gentool.records import GentoolError, Record, counted
from gentool.records.files import STDIN, Source, is_regular_file, name_of
from gentool.records.record import located


def read_parallel(sources: Sequence[Source], *, encoding: str) -> Iterator[Record]:
    if len(sources) < 2:
        raise GentoolError("parallel text is two files; name the sources, then the targets")
    if sum(str(source) == STDIN for source in sources) > 1:
        raise GentoolError("only one side can come from stdin; name a file for the other")
    # Files are counted first, so that no later stage starts on misaligned text.
    if all(str(source) != STDIN and is_regular_file(source) for source in sources):
        _check_counts(sources, [_count(read_lines(source, encoding)) for source in sources])

    name = name_of(sources[0])
    sides = [read_lines(source, encoding) for source in sources]
    for number, lines in enumerate(zip_longest(*sides), 1):
        if None in lines:
            ends = zip(lines, sides, strict=True)
            _check_counts(sources, [number - (line is None) + _count(rest) for line, rest in ends])
        text, *targets = map(str.strip, lines)
        target = targets[0] if len(targets) == 1 else targets
        yield located({"text": text, "target": target}, f"{name}:{number}")


def _count(lines: Iterator[str]) -> int:
    return sum(1 for _ in lines)


def _check_counts(sources: Sequence[Source], counts: list[int]) -> None:
    for source, count in zip(sources, counts, strict=True):
        if count != counts[0]:
            raise GentoolError(
                f"{name_of(sources[0])} has {counted(counts[0], 'line')} and {name_of(source)} "
                f"has {count:,}; give files that pair line for line"
            )
