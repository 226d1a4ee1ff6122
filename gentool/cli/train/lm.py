from typing import Annotated

import typer

from gentool.cli.groups import TextInput, Training, on_device
from gentool.cli.options import DropoutOption, Init, LearningRate


@on_device
def lm(
    source: TextInput,
    training: Training,
    init: Init = None,
    width: Annotated[
        int | None, typer.Option(metavar="N", min=16, max=4096, help="The size of a state.")
    ] = None,
    layers: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=48, help="Transformer blocks.")
    ] = None,
    vocabulary: Annotated[
        int | None, typer.Option(metavar="N", min=300, max=128_000, help="The most pieces.")
    ] = None,
    context: Annotated[
        int | None,
        typer.Option(metavar="N", min=8, max=4096, help="The most tokens read at once (256)."),
    ] = None,
    batch_tokens: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=2**20, help="Tokens in a batch.")
    ] = None,
    learning_rate: LearningRate = None,
    dropout: DropoutOption = None,
) -> None:
    """Learn to write texts like each record's target, or else its text, for `sample`.

    Sizes that are not given are chosen to suit the corpus.

    \b
    Example:
      gentool train lm --input-format text captions.txt --out captions
    """
    from gentool.commands.train_lm import train_lm
    from gentool.lm.training import Settings

    settings = Settings(
        width=width,
        layers=layers,
        vocabulary=vocabulary,
        context=context,
        batch_tokens=batch_tokens,
        learning_rate=learning_rate,
        dropout=dropout,
    )
    training.run(train_lm, source, settings=settings, init=init)
