import os
import stat
import sys
from io import BufferedReader
from typing import Annotated, cast

import typer

from gentool.cli.groups import TextStream, on_device
from gentool.cli.options import BlockNgrams, FormatOption, MaxLength, MinLength
from gentool.records import Record


@on_device
def sample(
    stream: TextStream,
    model: Annotated[
        str,
        typer.Option(
            "--model", metavar="MODEL", help="A model folder, or a pretrained model by name."
        ),
    ],
    prefix: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="Begin with these words. No input is then read."),
    ] = None,
    count: Annotated[
        int, typer.Option(metavar="N", min=1, max=100_000, help="Samples for each record.")
    ] = 1,
    temperature: Annotated[
        float | None,
        typer.Option(
            metavar="X", min=0, max=100, help="Under 1 is safer; 0 is the likeliest token."
        ),
    ] = None,
    top_k: Annotated[
        int | None, typer.Option(metavar="K", min=0, help="Draw from the K likeliest; 0 for all.")
    ] = None,
    top_p: Annotated[
        float | None,
        typer.Option(metavar="P", min=0, max=1, help="Draw from the likeliest that add up to P."),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Changes what is drawn.")] = 0,
    min_length: MinLength = None,
    max_length: MaxLength = None,
    block_ngrams: BlockNgrams = None,
    format: FormatOption = "jsonl",
) -> None:
    """Write at random: from nothing, from opening words, or on from each record's text.

    Settings that are not given are the model's own. Here, --precision auto is fp32.

    \b
    Example:
      gentool sample --model captions --prefix "Two dogs" --count 5 --top-p 0.9 --format text
    """
    if prefix is not None and stream.files:
        raise typer.BadParameter("give each record its own 'prefix' key", param_hint="--prefix")
    own: list[Record] = []
    if prefix is not None or (not stream.files and _has_no_input()):
        if stream.shard:
            raise typer.BadParameter("it needs records; vary --seed instead", param_hint="--shard")
        stream.files, own = [os.devnull], [{} if prefix is None else {"prefix": prefix}]

    from gentool.commands.sample import sample

    results = sample(
        own or stream.read(),
        model,
        count=count,
        temperature=temperature,
        top_k=top_k,
        top_p=top_p,
        seed=seed,
        min_length=min_length,
        max_length=max_length,
        block_ngrams=block_ngrams,
        on_error=stream.on_error,
    )
    stream.write(results, format)


def _has_no_input() -> bool:
    """Whether stdin is a terminal or is empty, as it is under cron or Slurm."""
    if stat.S_ISREG((status := os.fstat(sys.stdin.fileno())).st_mode):
        return status.st_size == 0
    return sys.stdin.isatty() or not cast(BufferedReader, sys.stdin.buffer).peek()
