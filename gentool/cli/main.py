"""The entry point: it loads the one command that is asked for, and turns faults into exits."""

import gc
import importlib
import io
import logging
import os
import signal
import sys
from collections.abc import Sequence
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperGroup

from gentool import __version__
from gentool.cli import train
from gentool.cli.expansion import expand_groups
from gentool.cli.registry import COMMANDS, KINDS
from gentool.records import GentoolError
from gentool.records.errors import is_out_of_memory
from gentool.records.messages import logger


def main() -> None:
    # Importing torch makes a great many lasting objects, which the collector would keep rescanning.
    gc.set_threshold(100_000)
    if isinstance(sys.stdout.buffer, io.RawIOBase):
        # Left as PYTHONUNBUFFERED has it, a job that is suspended in mid-write would lose text.
        sys.stdout = os.fdopen(sys.stdout.fileno(), "w", closefd=False)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    logger.addHandler(_Stderr())
    logger.propagate = False
    try:
        build_command(sys.argv[1:])(prog_name="gentool")
    except Exception as error:
        if os.environ.get("GENTOOL_DEBUG") == "1":
            raise
        logger.error(_describe(error))
        _exit(1)


def build_command(arguments: Sequence[str]) -> Any:
    """With only the command and the kind that the arguments name, or else with all."""
    app = typer.Typer(
        cls=_QuietOnClosedPipe,
        callback=gentool,
        no_args_is_help=True,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    for name in [name for name in arguments[:1] if name in COMMANDS] or COMMANDS:
        if name == "train":
            kinds = typer.Typer(help=train.__doc__, no_args_is_help=True)
            for kind in [kind for kind in arguments[1:2] if kind in KINDS] or KINDS:
                _add_command(kinds, "gentool.cli.train", kind)
            app.add_typer(kinds, name=name)
        else:
            _add_command(app, "gentool.cli", name)
    command = typer.main.get_command(app)
    _end_help_with_example(command)
    return command


def _add_command(app: typer.Typer, package: str, name: str) -> None:
    identifier = name.replace("-", "_")
    command = getattr(importlib.import_module(f"{package}.{identifier}"), identifier)
    app.command(name)(expand_groups(command))


def _end_help_with_example(command: Any) -> None:
    """Move a docstring's last paragraph, the example, below the options."""
    description, marker, example = (command.help or "").partition("\b\nExample")
    command.short_help = description.partition("\n\n")[0]  # or the list of commands would cut it
    if marker:
        command.help, command.epilog = description.rstrip(), marker + example
    for subcommand in getattr(command, "commands", {}).values():
        _end_help_with_example(subcommand)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"gentool {__version__}")
        raise typer.Exit


def gentool(
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_print_version, is_eager=True),
    ] = False,
) -> None:
    """Turn tables, documents, questions and formula images into text, passing JSON Lines.

    \b
    Example:
      echo '{"name": "Aromi", "food": "Thai"}' | gentool generate
    """


class _QuietOnClosedPipe(TyperGroup):
    """Typer would exit with 1, which a script cannot tell from a failure."""

    def invoke(self, ctx: Any) -> None:
        try:
            super().invoke(ctx)
            sys.stdout.flush()
        except BrokenPipeError:
            _exit(128 + signal.SIGPIPE)


class _Stderr(logging.Handler):
    """Looks up stderr for each line, since a progress bar replaces it while it is drawn."""

    def emit(self, record: logging.LogRecord) -> None:
        print(f"gentool: {record.getMessage()}", file=sys.stderr)


def _describe(error: Exception) -> str:
    if isinstance(error, GentoolError):
        return str(error)
    if is_out_of_memory(error):
        return "out of memory; give the job more, or less input at a time"
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return f"unexpected {type(error).__name__}: {error}; set GENTOOL_DEBUG=1 for the traceback"


def _exit(status: int) -> NoReturn:
    try:
        sys.stdout.flush()
    except OSError:
        # Python flushes once more as it exits, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)
