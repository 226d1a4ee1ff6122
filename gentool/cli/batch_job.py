"""What --shard and --output make of a command's input and output."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import typer

from gentool import __version__
from gentool.records import Record, content_seed
from gentool.records.files import STDIN
from gentool.records.reading import Reader
from gentool.records.snapshot import Snapshot

if TYPE_CHECKING:
    from gentool.storage.output import Output

FREE_TO_CHANGE = {"files", "output", "at_error", "max_errors", "threads"}
_NAMES_A_FILE = re.compile("FILE|DIR|PATH|MODEL")


class BatchJob(NamedTuple):
    records: Iterator[Record]
    output: "Output | None" = None


def parse_shard(shard: str | None) -> tuple[int, int] | None:
    if shard is None:
        return None
    match = re.fullmatch(r"([0-9]{1,9})/([0-9]{1,9})", shard)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise typer.BadParameter("give K/N with K from 1 to N, as in 1/8", param_hint="--shard")
    return int(match[1]), int(match[2])


def open_batch_job(
    reader: Reader, shard: tuple[int, int] | None, path: Path | None, context: typer.Context
) -> BatchJob:
    if path is None or str(path) == STDIN:
        if shard is None:
            return BatchJob(reader)
        snapshot = Snapshot(reader)
        return BatchJob(snapshot.between(*_bounds(snapshot, *shard)))

    from gentool.storage.output import open_output

    output = context.with_resource(open_output(Path(path)))
    snapshot = Snapshot(reader, output.workspace.final.parent)
    start, stop = _bounds(snapshot, *shard or (1, 1))
    start += output.resume(_identity(snapshot, context))
    return BatchJob(output.follow(snapshot.between(start, stop)), output)


def _bounds(snapshot: Snapshot, part: int, parts: int) -> tuple[int, int]:
    return len(snapshot) * (part - 1) // parts, len(snapshot) * part // parts


def _identity(snapshot: Snapshot, context: typer.Context) -> str | None:
    """Names all that the results depend on. An option that reads a pipe leaves that unknown."""
    from gentool.storage.output import stamp

    options = {name: value for name, value in context.params.items() if name not in FREE_TO_CHANGE}
    paths = []
    for option in context.command.params:
        value = options.get(option.name or "")
        if value and _NAMES_A_FILE.search(option.metavar or ""):
            paths += map(Path, value) if isinstance(value, list | tuple) else [Path(value)]
    if any(str(path) == STDIN or path.is_fifo() for path in paths):
        return None
    facts = __version__, context.command.name, options, snapshot.fingerprint, [*map(stamp, paths)]
    return f"{content_seed(0, *facts):x}"
