import math
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from gentool.cli.groups import Stream, on_device
from gentool.cli.options import PerRecord, parse_pairs
from gentool.records import did_you_mean


@on_device
def eval_extractive(
    stream: Stream,
    model: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="A folder made by `train facts` or `train hsmm`. "
            "By default, the bundled restaurant reader.",
        ),
    ] = None,
    literal: Annotated[
        bool, typer.Option("--literal", help="Use no reader: check just names and numbers.")
    ] = False,
    per_record: PerRecord = False,
    fail_under: Annotated[
        list[str] | None,
        typer.Option(metavar="SCORE=N", help="Exit with 1 if the score is lower. Repeatable."),
    ] = None,
) -> None:
    """Read the facts in each record's output, and check them against its table.

    \b
    Example:
      echo '{"name": "Aromi", "food": "Thai", "output": "Aromi serves Italian food."}' \\
        | gentool eval-extractive --per-record
    """
    from gentool.commands.eval_extractive import Evaluation

    if stream.shard and not per_record:
        raise typer.BadParameter("it needs --per-record", param_hint="--shard")
    floors = dict(map(_floor, parse_pairs(fail_under, "--fail-under").items()))
    evaluation = Evaluation(model, literal=literal)
    if per_record:
        # A floor is for all the records, so a run that has one starts from the first.
        on_error = replace(stream.on_error, journal=None) if floors else stream.on_error
        stream.write(evaluation.annotate(stream.read(), on_error))
    else:
        stream.write([evaluation.summarise(stream.read(), stream.on_error)])
    evaluation.require(floors)


def _floor(pair: tuple[str, str]) -> tuple[str, float]:
    from gentool.metrics.extractive import SCORES

    name, number = pair
    if name not in SCORES:
        hint = did_you_mean(name, SCORES)
        problem = f"{name!r} is not a score{hint}; choose among {', '.join(SCORES)}"
        raise typer.BadParameter(problem, param_hint="--fail-under")
    try:
        floor = float(number)
    except ValueError:
        floor = math.nan
    if math.isnan(floor):
        raise typer.BadParameter(f"{number!r} is not a number", param_hint="--fail-under")
    return name, floor
