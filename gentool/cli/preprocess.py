from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from gentool.cli.options import Encoding, MaxErrors, OnErrorOption, error_policy, parse_pairs
from gentool.commands import preprocess as command
from gentool.corpora.options import Columns, Split
from gentool.records import write_records

Corpus = StrEnum("Corpus", list(command.FORMATS))  # type: ignore[misc]
_COLUMN_FLAGS = "--target, --id, --ignore, --list or --verbatim"


def _only_for(option: str, help: str, *names: str, metavar: str | None = None) -> Any:
    """An option whose help begins with the formats that take it."""
    formats = ", ".join(command.formats_taking(option))
    return typer.Option(*names, metavar=metavar, help=f"{formats}: {help}")


def preprocess(
    corpus: Annotated[
        Corpus,
        typer.Option("--from", metavar="FORMAT", help=f"One of {', '.join(command.FORMATS)}."),
    ],
    files: Annotated[
        list[str] | None,
        typer.Argument(metavar="FILE", help="Files, folders, or - for stdin (the default)."),
    ] = None,
    outputs: Annotated[
        str | None,
        typer.Option(
            metavar="FILE",
            help="A system's outputs to join: a line for each record, or a JSON object by id.",
        ),
    ] = None,
    encoding: Encoding = "utf-8",
    target: Annotated[
        list[str] | None, _only_for("columns", "a column of reference texts.", metavar="COLUMN")
    ] = None,
    id: Annotated[
        str | None, _only_for("columns", "the column that names a row.", "--id", metavar="COLUMN")
    ] = None,
    ignore: Annotated[
        list[str] | None, _only_for("columns", "a column to leave out.", metavar="COLUMN")
    ] = None,
    lists: Annotated[
        list[str] | None,
        _only_for("columns", "a column that holds lists.", "--list", metavar="COLUMN=SEPARATOR"),
    ] = None,
    verbatim: Annotated[
        list[str] | None,
        _only_for("columns", "a column where TRUE and 3.0 stay as typed.", metavar="COLUMN"),
    ] = None,
    delimiter: Annotated[
        str | None,
        _only_for("delimiter", "the delimiter, if the header does not show it.", metavar="CHAR"),
    ] = None,
    split: Annotated[Split | None, _only_for("split", "the part to read.")] = None,
    urls: Annotated[
        Path | None, _only_for("urls", "the list of a split's stories.", metavar="FILE")
    ] = None,
    paragraphs: Annotated[
        bool, _only_for("paragraphs", "write the paragraphs, not the questions.", "--paragraphs")
    ] = False,
    images: Annotated[
        Path | None, _only_for("images", "the folder to write images to.", metavar="DIR")
    ] = None,
    handwriting: Annotated[
        Path | None,
        _only_for("handwriting", "write with these InkML files' symbols.", metavar="PATH"),
    ] = None,
    remix: Annotated[
        int | None, _only_for("remix", "make N new formulas from the given ones.", metavar="N")
    ] = None,
    seed: Annotated[int | None, _only_for("seed", "for the random choices.", metavar="N")] = None,
    on_error: OnErrorOption = "stop",
    max_errors: MaxErrors = None,
) -> None:
    """Turn a spreadsheet, parallel text, documents or a public data set into records.

    \b
    Example:
      gentool preprocess --from csv products.csv --target description --list 'colours=;'
      gentool preprocess --from parallel train.de train.en
      gentool preprocess --from documents reports/
    """
    if delimiter is not None and len(delimiter) != 1:
        raise typer.BadParameter("give one character; a tab is $'\\t'", param_hint="--delimiter")
    columns = Columns(target or (), id, ignore or (), parse_pairs(lists, "--list"), verbatim or ())
    options: dict[str, Any] = {
        "columns": None if columns == Columns() else columns,
        "delimiter": delimiter,
        "split": split,
        "urls": urls,
        "paragraphs": paragraphs or None,
        "images": images,
        "handwriting": handwriting,
        "remix": remix,
        "seed": seed,
    }
    for option, value in options.items():
        if value is not None and corpus not in (formats := command.formats_taking(option)):
            flag = _COLUMN_FLAGS if option == "columns" else f"--{option}"
            raise typer.BadParameter(f"it needs --from {' or '.join(formats)}", param_hint=flag)
    policy = error_policy(on_error, max_errors)
    write_records(
        command.preprocess(
            corpus, files, outputs=outputs, encoding=encoding, on_error=policy, **options
        )
    )
