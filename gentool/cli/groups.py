"""Groups of options that commands share. See `gentool.cli.expansion`."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

import typer

from gentool.cli.batch_job import BatchJob, open_batch_job, parse_shard
from gentool.cli.expansion import Command, Group, expand_groups
from gentool.cli.options import (
    Encoding,
    Fields,
    Files,
    MaxErrors,
    OnErrorOption,
    error_policy,
    parse_pairs,
)
from gentool.nn.hardware import Precision, configure
from gentool.records import Format, OnError, Record, read_records, write_records
from gentool.records.charsets import Charset
from gentool.records.reading import Reader
from gentool.records.signals import exit_on_signals
from gentool.training.budget import Budget


@dataclass(kw_only=True)
class Input(Group):
    files: Files = None
    aliases: Fields = None
    encoding: Encoding = "utf-8"
    at_error: OnErrorOption = "stop"
    max_errors: MaxErrors = None

    @property
    def on_error(self) -> OnError:
        return error_policy(self.at_error, self.max_errors)

    def read(self) -> Iterator[Record]:
        return self.reader(self.files)

    def reader(self, files: list[str] | None) -> Reader:
        return read_records(files, parse_pairs(self.aliases, "--field"), encoding=self.charset)

    @property
    def charset(self) -> Charset:
        return Charset(self.encoding)


@dataclass(kw_only=True)
class TextInput(Input):
    input_format: Annotated[
        Format, typer.Option(help="Read records, or take each line as the 'text' of one.")
    ] = "jsonl"

    def reader(self, files: list[str] | None) -> Reader:
        return replace(super().reader(files), format=self.input_format)


@dataclass(kw_only=True)
class Stream(Input):
    context: typer.Context
    shard: Annotated[
        str | None,
        typer.Option(metavar="K/N", help="Take only the Kth of N equal runs of records, from 1."),
    ] = None
    output: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Make this file once done. The same line resumes."),
    ] = None

    def supply(self, records: list[Record]) -> None:
        """Take these records, which other options gave, in place of any file or stdin."""
        self._job = self._open(records)

    @property
    def on_error(self) -> OnError:
        return replace(super().on_error, journal=self._job.output)

    def read(self) -> Iterator[Record]:
        return self._job.records

    def write(self, records: Iterable[Record], format: Format = "jsonl") -> None:
        (self._job.output.publish if self._job.output else write_records)(records, format)

    @cached_property
    def _job(self) -> BatchJob:
        return self._open(self.reader(self.files))

    def _open(self, records: Iterable[Record]) -> BatchJob:
        return open_batch_job(records, parse_shard(self.shard), self.output, self.context)


@dataclass(kw_only=True)
class TextStream(Stream, TextInput):
    pass


@dataclass(kw_only=True)
class Training(Group):
    out: Annotated[Path, typer.Option(metavar="DIR", help="The model folder to make.")]
    valid: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Validation records. By default, a held-out slice."),
    ] = None
    steps: Annotated[int | None, typer.Option(metavar="N", help="Train for N steps.")] = None
    epochs: Annotated[
        float | None, typer.Option(metavar="N", help="Train for N passes over the data.")
    ] = None
    minutes: Annotated[
        float | None,
        typer.Option(metavar="N", help="Train for as many steps as take about N minutes."),
    ] = None
    accumulate: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, help="Batches in a step, over all ranks. By default, one a rank."
        ),
    ] = None
    seed: Annotated[int, typer.Option(metavar="N", help="One seed gives one model.")] = 0
    tee: Annotated[
        bool, typer.Option("--tee", help="Write the input out, once the model is saved.")
    ] = False
    restart: Annotated[
        bool, typer.Option("--restart", help="Train from the start, whatever --out holds.")
    ] = False
    checkpoint_seconds: Annotated[
        float, typer.Option(metavar="N", min=0, help="Save progress every N seconds.")
    ] = 60

    def __post_init__(self) -> None:
        exit_on_signals()  # before the slow import of torch, since a warning may come at launch

    def run(self, train: Callable[..., Iterable[Record]], source: Input, **settings: Any) -> None:
        """Call a function of `gentool.commands` with these options and the kind's own."""
        records = train(
            source.read(),
            self.out,
            valid=source.reader([self.valid]) if self.valid else None,
            budget=Budget(self.steps, self.epochs, self.minutes),
            seed=self.seed,
            on_error=source.on_error,
            restart=self.restart,
            accumulate=self.accumulate,
            checkpoint_seconds=self.checkpoint_seconds,
            **settings,
        )
        if self.tee:
            write_records(records)


@dataclass(kw_only=True)
class Hardware(Group):
    device: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            envvar="GENTOOL_DEVICE",
            help="cpu, cuda or cuda:N. auto takes a GPU if one is visible.",
        ),
    ] = "auto"
    precision: Annotated[
        Precision,
        typer.Option(envvar="GENTOOL_PRECISION", help="auto takes bf16 where it is fast."),
    ] = "auto"
    threads: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            max=1024,
            envvar="GENTOOL_THREADS",
            help="By default, the CPUs that this job may use.",
        ),
    ] = None

    def __post_init__(self) -> None:
        if not re.fullmatch(r"auto|cpu|cuda(:[0-9]+)?", self.device):
            raise typer.BadParameter("give auto, cpu, cuda or cuda:N", param_hint="--device")
        configure(self.device, self.precision, self.threads)


def on_device(command: Command) -> Command:
    """Give a command --device, --precision and --threads, which `gentool.nn.device` follows."""
    return expand_groups(command, Hardware)
