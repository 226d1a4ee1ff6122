from typing import Annotated

import typer

from gentool.cli.groups import Input, Training, on_device
from gentool.cli.options import LearningRate


@on_device
def reader(
    source: Input,
    training: Training,
    encoder: Annotated[
        str | None,
        typer.Option(metavar="MODEL", help="Start from this pretrained encoder, or reader."),
    ] = None,
    negatives: Annotated[
        float | None,
        typer.Option(
            metavar="SHARE",
            min=0,
            max=1,
            help="Also ask this share of the questions of a paragraph that lacks the answer. "
            "By default 0.1, or 0 if some records are unanswerable.",
        ),
    ] = None,
    width: Annotated[
        int | None,
        typer.Option(metavar="N", min=8, max=2048, help="Without --encoder: by default, 128."),
    ] = None,
    layers: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=48, help="Without --encoder: by default, 4."),
    ] = None,
    learning_rate: LearningRate = None,
) -> None:
    """Learn to find the answer in a context, for qa-span.

    \b
    Example:
      gentool preprocess --from squad train-v1.1.json | gentool train reader --out reader
    """
    from gentool.commands.train_reader import train_reader

    training.run(
        train_reader,
        source,
        encoder=encoder,
        negatives=negatives,
        width=width,
        layers=layers,
        learning_rate=learning_rate,
    )
