"""What --shard and --output make of a command's input and output."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import typer

from gentool import __version__
from gentool.records import Record, content_seed
from gentool.records.files import STDIN
from gentool.records.snapshot import Snapshot, fingerprinted

if TYPE_CHECKING:
    from gentool.storage.output import Output

FREE_TO_CHANGE = {"files", "output", "at_error", "max_errors", "threads", "index"}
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
    records: Iterable[Record],
    shard: tuple[int, int] | None,
    path: Path | None,
    context: typer.Context,
) -> BatchJob:
    if path is None or str(path) == STDIN:
        return BatchJob(iter(_part(fingerprinted(records)[0], shard) if shard else records))

    from gentool.storage.output import open_output

    output = context.with_resource(open_output(path))
    whole, fingerprint = fingerprinted(records, output.workspace.final.parent)
    done = output.resume(_identity(fingerprint, context))
    return BatchJob(output.follow(_part(whole, shard or (1, 1), done)), output)


def _part(
    whole: Snapshot | Sequence[Record], shard: tuple[int, int], done: int = 0
) -> Iterable[Record]:
    part, parts = shard
    return whole[len(whole) * (part - 1) // parts + done : len(whole) * part // parts]


def _identity(fingerprint: str, context: typer.Context) -> str | None:
    """Names all that the results depend on. An option that reads a pipe leaves that unknown."""
    from gentool.storage.output import stamp

    options = {name: value for name, value in context.params.items() if name not in FREE_TO_CHANGE}
    paths: list[Path] = []
    for option in context.command.params:
        value = options.get(option.name or "")
        if value and _NAMES_A_FILE.search(option.metavar or ""):
            paths += map(Path, value) if isinstance(value, list | tuple) else [Path(value)]
    if any(str(path) == STDIN or path.is_fifo() for path in paths):
        return None
    facts = __version__, context.command.name, options, fingerprint, [*map(stamp, paths)]
    return f"{content_seed(0, *facts):x}"
