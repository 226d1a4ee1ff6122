from pathlib import Path
from typing import Annotated, Literal

import typer

from gentool.cli.options import (
    Fields,
    MaxErrors,
    OnErrorOption,
    PerRecord,
    error_policy,
    read_input,
)
from gentool.records import write_records
from gentool.records.files import STDIN


def score(
    arguments: Annotated[
        list[str],
        typer.Argument(
            metavar="METRIC... [FILE]",
            help="Any of bleu, chrf, nist, cider and coco-rouge, then JSON Lines files or stdin.",
        ),
    ],
    lowercase: Annotated[
        bool, typer.Option("--lowercase", help="Ignore case in bleu and chrf. The rest always do.")
    ] = False,
    tokenize: Annotated[
        Literal["13a", "intl", "zh", "char", "none"],
        typer.Option(help="sacreBLEU's tokeniser, for bleu and nist."),
    ] = "13a",
    per_record: PerRecord = False,
    fields: Fields = None,
    on_error: OnErrorOption = "stop",
    max_errors: MaxErrors = None,
) -> None:
    """Score each record's output against its target.

    \b
    Example:
      gentool generate tests.jsonl --format jsonl | gentool score bleu nist --lowercase
    """
    from gentool.commands import score as command

    metrics = [name for name in arguments if name in command.METRICS]
    files = [name for name in arguments if name not in command.METRICS]
    choices = f"choose among {', '.join(command.METRICS)}"
    for name in files:
        if name != STDIN and not Path(name).exists():
            raise typer.BadParameter(f"{name!r} is neither a file nor a metric; {choices}")
    if not metrics:
        raise typer.BadParameter(f"no metric is named; {choices}")

    run = command.score_each if per_record else command.score
    result = run(
        read_input(files, fields),
        metrics,
        lowercase=lowercase,
        tokenize=tokenize,
        on_error=error_policy(on_error, max_errors),
    )
    write_records([result] if isinstance(result, dict) else result)
