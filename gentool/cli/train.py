from pathlib import Path
from typing import Annotated

import typer

from gentool.cli.options import Fields, Files, MaxErrors, OnErrorOption, error_policy, read_input
from gentool.records import write_records
from gentool.training.budget import Budget

Out = Annotated[Path, typer.Option("--out", metavar="DIR", help="The model folder to make.")]
Valid = Annotated[
    str | None,
    typer.Option(
        "--valid", metavar="FILE", help="Validation records. By default, a held-out slice."
    ),
]
Steps = Annotated[int | None, typer.Option("--steps", metavar="N", help="Train for N steps.")]
Epochs = Annotated[
    float | None, typer.Option("--epochs", metavar="N", help="Train for N passes over the data.")
]
Minutes = Annotated[
    float | None,
    typer.Option("--minutes", metavar="N", help="Train for as many steps as take about N minutes."),
]
Seed = Annotated[int, typer.Option("--seed", metavar="N", help="One seed gives one model.")]
Tee = Annotated[bool, typer.Option("--tee", help="Write the input out, once the model is saved.")]

train = typer.Typer(
    no_args_is_help=True,
    help="""Train a model of some kind.

    \b
    Example:
      gentool train hsmm pairs.jsonl --out model
    """,
)


@train.command()
def hsmm(
    out: Out,
    files: Files = None,
    valid: Valid = None,
    states: Annotated[int, typer.Option(metavar="K", min=2, max=512, help="Hidden states.")] = 48,
    hidden: Annotated[int, typer.Option(metavar="N", min=4, max=4096, help="LSTM width.")] = 128,
    top: Annotated[int, typer.Option(metavar="N", min=1, help="Templates to keep.")] = 100,
    steps: Steps = None,
    epochs: Epochs = None,
    minutes: Minutes = None,
    seed: Seed = 0,
    tee: Tee = False,
    fields: Fields = None,
    on_error: OnErrorOption = "stop",
    max_errors: MaxErrors = None,
) -> None:
    """Learn templates from tables and their texts.

    \b
    Example:
      gentool preprocess --from csv shop.csv --target description | gentool train hsmm --out shop
    """
    from gentool.commands.train_hsmm import train_hsmm

    records = train_hsmm(
        read_input(files, fields),
        out,
        valid=read_input([valid], fields) if valid else None,
        states=states,
        hidden=hidden,
        top=top,
        budget=Budget(steps, epochs, minutes),
        seed=seed,
        on_error=error_policy(on_error, max_errors),
    )
    if tee:
        write_records(records)


@train.command()
def facts(
    out: Out,
    files: Files = None,
    valid: Valid = None,
    steps: Steps = None,
    epochs: Epochs = None,
    minutes: Minutes = None,
    seed: Seed = 0,
    tee: Tee = False,
    fields: Fields = None,
    on_error: OnErrorOption = "stop",
    max_errors: MaxErrors = None,
) -> None:
    """Learn to read facts out of texts, for eval-extractive.

    \b
    Example:
      gentool preprocess --from rotowire train.json | gentool train facts --out reader
    """
    from gentool.commands.train_facts import train_facts

    records = train_facts(
        read_input(files, fields),
        out,
        valid=read_input([valid], fields) if valid else None,
        budget=Budget(steps, epochs, minutes),
        seed=seed,
        on_error=error_policy(on_error, max_errors),
    )
    if tee:
        write_records(records)
