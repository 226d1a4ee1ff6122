from typing import Annotated

import typer

from gentool.cli.options import Fields, Files, MaxErrors, OnErrorOption, error_policy, read_input
from gentool.records import write_records


def templates_extract(
    files: Files = None,
    top: Annotated[int, typer.Option(metavar="N", min=1, help="How many to keep.")] = 100,
    fields: Fields = None,
    on_error: OnErrorOption = "stop",
    max_errors: MaxErrors = None,
) -> None:
    """Turn segmented texts into a set of templates.

    \b
    Example:
      gentool segment-hsmm pairs.jsonl | gentool templates-extract --top 100 > templates.jsonl
    """
    from gentool.commands.templates_extract import templates_extract

    policy = error_policy(on_error, max_errors)
    write_records(templates_extract(read_input(files, fields), top=top, on_error=policy))
