from typing import Annotated

import typer

from gentool.cli.groups import TextInput, Training


def ngram(
    source: TextInput,
    training: Training,
    order: Annotated[int, typer.Option(metavar="N", help="The longest n-gram.")] = 5,
    discount: Annotated[
        float | None,
        typer.Option(
            metavar="D", help="Take D from every count. By default, discounts are estimated."
        ),
    ] = None,
) -> None:
    """Count a Kneser-Ney language model. With tables, their values become their fields.

    \b
    Example:
      gentool preprocess --from wikibio train.box | gentool train ngram --out lives
      gentool train ngram --input-format text corpus.txt --out words
    """
    from gentool.commands.train_ngram import train_ngram

    training.run(train_ngram, source, order=order, discount=discount)
