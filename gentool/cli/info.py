import re
import sys
from collections.abc import Iterable
from itertools import cycle
from pathlib import Path
from typing import Annotated

import typer

from gentool.records import Record, write_records

COLOURS = ("cyan", "green", "yellow", "magenta", "blue", "red", "bright_cyan", "bright_magenta")


def info(
    model: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            envvar="GENTOOL_MODEL",
            help="A folder made by `train`. By default, the bundled restaurant model.",
        ),
    ] = None,
    templates: Annotated[
        bool, typer.Option("--templates", help="List its templates, with an example of each.")
    ] = False,
) -> None:
    """Describe a model: for reading on a terminal, and as JSON Lines in a pipe.

    \b
    Example:
      gentool info --templates
    """
    from gentool.commands.info import info, list_templates

    if not sys.stdout.isatty():
        write_records(list_templates(model) if templates else [info(model)])
    elif templates:
        _print_templates(list_templates(model))
    else:
        from rich import print_json

        print_json(data=info(model))


def _print_templates(templates: Iterable[Record]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    numbers = (Column(name, justify="right") for name in ("id", "count"))
    table = Table(*numbers, "pattern and example", box=box.SIMPLE_HEAD, leading=1)
    palette, colours = cycle(COLOURS), dict[str, str]()
    for template in templates:
        pattern = Text(str(template.get("pattern")))
        for slot in re.finditer(r"\{([^{}=]+)[^{}]*\}", pattern.plain):
            if slot[1] not in colours:
                colours[slot[1]] = next(palette)
            pattern.stylize(f"bold {colours[slot[1]]}", *slot.span())
        pattern.append(f"\n{template.get('example', '')}", "dim")
        table.add_row(*(Text(str(template.get(key, ""))) for key in ("id", "count")), pattern)
    Console().print(table)
