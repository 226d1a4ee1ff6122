from typing import Annotated

import typer

from gentool.cli.groups import Input
from gentool.records import write_records


def templates_extract(
    source: Input,
    top: Annotated[int, typer.Option(metavar="N", min=1, help="How many to keep.")] = 100,
) -> None:
    """Turn segmented texts into a set of templates.

    \b
    Example:
      gentool segment-hsmm pairs.jsonl | gentool templates-extract --top 100 > templates.jsonl
    """
    from gentool.commands.templates_extract import templates_extract

    write_records(templates_extract(source.read(), top=top, on_error=source.on_error))
