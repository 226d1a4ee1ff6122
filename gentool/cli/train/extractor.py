from typing import Annotated, Literal

import typer

from gentool.cli.groups import Input, Training, on_device


@on_device
def extractor(
    source: Input,
    training: Training,
    arch: Annotated[
        Literal["transformer", "bayes"],
        typer.Option(help="Transformers over words and sentences, or naive Bayes in one pass."),
    ] = "transformer",
    encoder: Annotated[
        str | None,
        typer.Option(metavar="MODEL", help="Read sentences with this pretrained encoder."),
    ] = None,
    width: Annotated[
        int, typer.Option(metavar="N", min=8, max=2048, help="The Transformers' width.")
    ] = 128,
    layers: Annotated[
        int, typer.Option(metavar="N", min=1, max=24, help="Layers to train over each sentence.")
    ] = 1,
) -> None:
    """Learn which sentences to extract, from texts and their summaries.

    \b
    Example:
      gentool preprocess --from cnndm train.csv | gentool train extractor --out news
    """
    from gentool.commands.train_extractor import train_extractor

    training.run(train_extractor, source, arch=arch, encoder=encoder, width=width, layers=layers)
