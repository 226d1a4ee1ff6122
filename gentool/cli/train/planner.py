from pathlib import Path
from typing import Annotated

import typer

from gentool.cli.groups import Input, Training, on_device


@on_device
def planner(
    source: Input,
    training: Training,
    reader: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="Align texts to cells with this folder from `train facts`. By default, train one.",
        ),
    ] = None,
) -> None:
    """Learn to write documents from large tables, with no name or number made up.

    \b
    Example:
      gentool preprocess --from rotowire train.json | gentool train planner --out games
      gentool preprocess --from rotowire test.json | gentool translate --model games --format text
    """
    from gentool.commands.train_planner import train_planner

    training.run(train_planner, source, reader=reader)
