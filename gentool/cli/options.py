"""The options that commands share, so that each has one name and one meaning."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from gentool.records import Format, OnError

Files = Annotated[
    list[str] | None,
    typer.Argument(metavar="FILE", help="Files of records, or - for stdin (the default)."),
]
Fields = Annotated[
    list[str] | None,
    typer.Option(
        "--field", metavar="KEY=YOURS", help="Read your key as gentool's, as in target=description."
    ),
]
Encoding = Annotated[
    str,
    typer.Option("--encoding", metavar="NAME", help="That of the files read, such as cp1252."),
]
OnErrorOption = Annotated[
    Literal["stop", "keep"],
    typer.Option("--on-error", help="At a bad record, stop, or give it an 'error' and go on."),
]
MaxErrors = Annotated[
    int | None,
    typer.Option(
        "--max-errors", metavar="N", min=0, help="With --on-error keep, stop past N bad records."
    ),
]
FormatOption = Annotated[
    Format, typer.Option("--format", help="Write whole records, or the bare output of each.")
]
PerRecord = Annotated[
    bool, typer.Option("--per-record", help="Annotate each record instead of summarising them.")
]
MinLength = Annotated[int | None, typer.Option(metavar="N", min=0, max=4096, help="In tokens.")]
MaxLength = Annotated[int | None, typer.Option(metavar="N", min=1, max=4096, help="In tokens.")]
BlockNgrams = Annotated[
    int | None, typer.Option(metavar="N", min=0, help="Never repeat N tokens in a row.")
]
Init = Annotated[
    str | None,
    typer.Option(metavar="MODEL", help="Fine-tune this folder, or a pretrained model by name."),
]
LearningRate = Annotated[
    float | None, typer.Option(metavar="X", min=1e-8, max=1, help="At its peak.")
]
DropoutOption = Annotated[
    float | None,
    typer.Option(metavar="X", min=0, max=0.9, help="By default, more for more epochs."),
]
TemplateModel = Annotated[
    Path | None,
    typer.Option(
        "--model",
        metavar="DIR",
        envvar="GENTOOL_MODEL",
        help="A folder made by `train hsmm`. By default, the bundled restaurant model.",
    ),
]


def error_policy(on_error: str, max_errors: int | None) -> OnError:
    if max_errors is not None and on_error != "keep":
        raise typer.BadParameter("it needs --on-error keep", param_hint="--max-errors")
    return OnError(keep=on_error == "keep", max_errors=max_errors)


def parse_pairs(pairs: list[str] | None, option: str) -> dict[str, str]:
    """The values of a repeatable NAME=VALUE option."""
    parsed = {}
    for pair in pairs or ():
        name, _, value = pair.partition("=")
        if not name or not value:
            raise typer.BadParameter(f"{pair!r} is not NAME=VALUE", param_hint=option)
        if name in parsed:
            raise typer.BadParameter(f"{name!r} is given twice", param_hint=option)
        parsed[name] = value
    return parsed
