from dataclasses import asdict, dataclass
from typing import Annotated

import typer

from gentool.cli.expansion import Group
from gentool.cli.groups import Input, Training, on_device
from gentool.cli.options import DropoutOption, Init, LearningRate
from gentool.seq2seq.settings import Arch, Condition, Copying, Settings, SourceKind


def _number(help: str, low: int, high: int) -> typer.models.OptionInfo:
    return typer.Option(metavar="N", min=low, max=high, help=help)


@dataclass(kw_only=True)
class Choices(Group):
    """`Settings`, as options."""

    arch: Annotated[Arch | None, typer.Option(help="By default, transformer.")] = None
    source: Annotated[
        SourceKind | None, typer.Option(help="What to read. By default, what the first record has.")
    ] = None
    copy: Annotated[
        bool | None, typer.Option(help="Copy from the source. By default, if the targets do.")
    ] = None
    coverage: Annotated[
        bool | None, typer.Option("--coverage", help="Learn not to attend to a word twice.")
    ] = None
    experts: Annotated[int | None, _number("Members that each learn a style.", 1, 16)] = None
    width: Annotated[int | None, _number("The size of a state.", 16, 4096)] = None
    layers: Annotated[int | None, _number("Layers on each side.", 1, 48)] = None
    decoder_layers: Annotated[int | None, _number("The decoder's, if they differ.", 1, 48)] = None
    vocabulary: Annotated[int | None, _number("The most pieces on a side.", 300, 128_000)] = None
    max_source: Annotated[int | None, _number("The most tokens of a source.", 4, 4096)] = None
    batch_tokens: Annotated[int | None, _number("Tokens in a batch, of both sides.", 1, 2**20)] = (
        None
    )
    learning_rate: LearningRate = None
    dropout: DropoutOption = None
    condition: Annotated[
        Condition | None, typer.Option(help="Tables: see only the fields, or their words too.")
    ] = None
    copying: Annotated[
        Copying | None, typer.Option(help="Cells: how copying and generating combine.")
    ] = None
    reconstruct: Annotated[
        bool | None, typer.Option("--reconstruct", help="Cells: predict them back from the text.")
    ] = None
    total_variation: Annotated[
        bool | None, typer.Option("--total-variation", help="Cells: make those predictions differ.")
    ] = None


@on_device
def seq2seq(
    records: Input,
    training: Training,
    choices: Choices,
    init: Init = None,
) -> None:
    """Learn to turn a text, question, table or image into its target.

    Sizes that are not given are chosen to suit the corpus.

    \b
    Example:
      gentool preprocess --from parallel train.de train.en | gentool train seq2seq --out de-en
    """
    from gentool.commands.train_seq2seq import train_seq2seq

    training.run(train_seq2seq, records, settings=Settings(**asdict(choices)), init=init)
