from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

import typer

from gentool.cli.groups import Input
from gentool.cli.options import PerRecord
from gentool.commands import score as command
from gentool.records import did_you_mean, write_records
from gentool.records.files import STDIN


@dataclass(kw_only=True)
class MetricsAndInput(Input):
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="METRIC... [FILE]",
            help=f"Any of {', '.join(command.METRICS)}, then JSON Lines files or stdin.",
        ),
    ] = field()


def score(
    source: MetricsAndInput,
    lowercase: Annotated[
        bool,
        typer.Option(
            "--lowercase", help="Ignore case in bleu, chrf, exact and edit. The rest always do."
        ),
    ] = False,
    tokenize: Annotated[
        Literal["13a", "intl", "zh", "char", "none"],
        typer.Option(help="sacreBLEU's tokeniser, for bleu and nist. exact and edit heed 'char'."),
    ] = "13a",
    per_record: PerRecord = False,
) -> None:
    """Score each record's output against its target.

    \b
    Example:
      gentool generate tests.jsonl --format jsonl | gentool score bleu nist --lowercase
    """
    metrics = [name for name in source.files if name in command.METRICS]
    files = [name for name in source.files if name not in command.METRICS]
    choices = f"choose among {', '.join(command.METRICS)}"
    for name in files:
        if name != STDIN and not Path(name).exists():
            hint = did_you_mean(name, command.METRICS)
            raise typer.BadParameter(f"{name!r} is neither a file nor a metric{hint}; {choices}")
    if not metrics:
        raise typer.BadParameter(f"no metric is named; {choices}")

    run = command.score_each if per_record else command.score
    result = run(
        source.reader(files),
        metrics,
        lowercase=lowercase,
        tokenize=tokenize,
        on_error=source.on_error,
    )
    write_records([result] if isinstance(result, dict) else result)
