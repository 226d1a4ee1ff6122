from typing import Annotated

import typer

from gentool.cli.groups import Input, Training, on_device


@on_device
def hsmm(
    source: Input,
    training: Training,
    states: Annotated[int, typer.Option(metavar="K", min=2, max=512, help="Hidden states.")] = 48,
    hidden: Annotated[
        int, typer.Option("--width", "--hidden", metavar="N", min=4, max=4096, help="The LSTM's.")
    ] = 128,
    top: Annotated[int, typer.Option(metavar="N", min=1, help="Templates to keep.")] = 100,
) -> None:
    """Learn templates from tables and their texts.

    \b
    Example:
      gentool preprocess --from csv shop.csv --target description | gentool train hsmm --out shop
    """
    from gentool.commands.train_hsmm import train_hsmm

    training.run(train_hsmm, source, states=states, hidden=hidden, top=top)
