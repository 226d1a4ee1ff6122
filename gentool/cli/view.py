import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from gentool.cli.groups import Input
from gentool.records import GentoolError
from gentool.records.files import STDIN
from gentool.view import MAX_RECORDS


@dataclass(kw_only=True)
class FilesAndFolders(Input):
    files: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="PATH", help="JSON Lines files, model folders, or - for stdin (the default)."
        ),
    ] = None


def view(
    source: FilesAndFolders,
    model: Annotated[
        list[str] | None,
        typer.Option(metavar="DIR", help="Show this model's training curves. Repeatable."),
    ] = None,
    title: Annotated[
        str | None, typer.Option(metavar="TEXT", help="By default, the names of the inputs.")
    ] = None,
    limit: Annotated[
        int, typer.Option(metavar="N", min=1, help="Show at most the first N records.")
    ] = MAX_RECORDS,
) -> None:
    """Show records as one HTML page, which needs no server or network.

    \b
    Example:
      gentool generate --format jsonl tables.jsonl | gentool view > report.html
    """
    if sys.stdout.isatty():
        raise GentoolError("the page is HTML; send it to a file, as in `gentool view > page.html`")

    from gentool.commands.view import view

    paths = source.files or ([] if model and sys.stdin.isatty() else [STDIN])
    folders = [path for path in paths if _is_model(path)]
    files = [path for path in paths if path not in folders]
    names = [name for name in (*paths, *(model or ())) if name != STDIN]
    page = view(
        source.reader(files) if files else (),
        models=[*folders, *(model or ())],
        title=title or ", ".join(names) or "Report",
        limit=limit,
        on_error=source.on_error,
    )
    sys.stdout.write(page)


def _is_model(path: str) -> bool:
    """One that is still training has only its working folder."""
    return Path(path).is_dir() or (not Path(path).exists() and Path(f"{path}.partial").is_dir())
