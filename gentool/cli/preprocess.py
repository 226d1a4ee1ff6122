from typing import Annotated

import typer

from gentool.cli.options import MaxErrors, OnErrorOption, error_policy, parse_pairs
from gentool.commands import preprocess as command
from gentool.corpora.spreadsheet import Columns
from gentool.corpora.webnlg import Split
from gentool.records import write_records


def preprocess(
    corpus: Annotated[command.Corpus, typer.Option("--from", help="The format of the files.")],
    files: Annotated[
        list[str] | None,
        typer.Argument(metavar="FILE", help="Data files, or - for stdin (the default)."),
    ] = None,
    outputs: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="A system's outputs to join, one line for each record."),
    ] = None,
    target: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="csv: a column of reference texts.")
    ] = None,
    id: Annotated[
        str | None, typer.Option("--id", metavar="COLUMN", help="csv: the column that names a row.")
    ] = None,
    ignore: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="csv: a column to leave out.")
    ] = None,
    lists: Annotated[
        list[str] | None,
        typer.Option("--list", metavar="COLUMN=SEPARATOR", help="csv: a column that holds lists."),
    ] = None,
    delimiter: Annotated[
        str | None,
        typer.Option(metavar="CHAR", help="csv: the delimiter, if the header does not show it."),
    ] = None,
    split: Annotated[
        Split | None, typer.Option(help="webnlg: the part of a release to read.")
    ] = None,
    encoding: Annotated[str, typer.Option(metavar="NAME", help="The files' encoding.")] = "utf-8",
    on_error: OnErrorOption = "stop",
    max_errors: MaxErrors = None,
) -> None:
    """Turn a spreadsheet or a public data set into records.

    \b
    Example:
      gentool preprocess --from csv products.csv --target description --list 'colours=;'
    """
    if corpus != "csv" and any((target, id, ignore, lists, delimiter)):
        raise typer.BadParameter("--target, --id, --ignore, --list and --delimiter need --from csv")
    if corpus != "webnlg" and split:
        raise typer.BadParameter("it needs --from webnlg", param_hint="--split")
    if delimiter is not None and len(delimiter) != 1:
        raise typer.BadParameter("give one character; a tab is $'\\t'", param_hint="--delimiter")
    records = command.preprocess(
        corpus,
        files,
        outputs=outputs,
        columns=Columns(target or (), id, ignore or (), parse_pairs(lists, "--list")),
        delimiter=delimiter,
        split=split,
        encoding=encoding,
        on_error=error_policy(on_error, max_errors),
    )
    write_records(records)
