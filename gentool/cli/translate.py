from typing import Annotated

import typer

from gentool.cli.groups import Input, TextStream, on_device
from gentool.cli.options import BlockNgrams, FormatOption, MaxLength, MinLength


@on_device
def translate(
    stream: TextStream,
    model: Annotated[
        list[str],
        typer.Option(
            "--model",
            metavar="MODEL",
            help="A model folder, or a pretrained model by name. Repeat it for an ensemble.",
        ),
    ],
    beam: Annotated[
        int | None, typer.Option(metavar="K", min=1, max=1000, help="Hypotheses kept at each step.")
    ] = None,
    n_best: Annotated[
        int, typer.Option(metavar="K", min=1, max=1000, help="Add the K best texts.")
    ] = 1,
    length_penalty: Annotated[
        float | None, typer.Option(metavar="X", min=0, max=10, help="More favours longer texts.")
    ] = None,
    coverage_penalty: Annotated[
        float | None,
        typer.Option(metavar="X", min=0, max=100, help="More favours using all of the source."),
    ] = None,
    min_length: MinLength = None,
    max_length: MaxLength = None,
    block_ngrams: BlockNgrams = None,
    margin: Annotated[
        float | None,
        typer.Option(
            metavar="X", min=0.1, help="Drop a hypothesis this far behind the best; inf for never."
        ),
    ] = None,
    expert: Annotated[
        int | None, typer.Option(metavar="K", min=1, help="Write in this expert's style.")
    ] = None,
    truncate: Annotated[
        bool, typer.Option("--truncate", help="Cut a long text to fit, rather than split it.")
    ] = False,
    score_target: Annotated[
        bool, typer.Option("--score-target", help="Give the target's likelihood; write nothing.")
    ] = False,
    trace: Annotated[
        bool, typer.Option("--trace", help="Add attention, alternatives and the beam, for `view`.")
    ] = False,
    neighbors: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Trace, with the nearest of these training records."),
    ] = None,
    format: FormatOption = "jsonl",
) -> None:
    """Turn each text, question, table or image into a text, with a trained model.

    Settings that are not given are the model's own. A record's 'prefix' begins its output.

    \b
    Example:
      gentool translate --model de-en --input-format text --format text < news.de > news.en
      gentool translate --model formulas --format text formula.png
    """
    if format == "text" and (n_best > 1 or score_target):
        raise typer.BadParameter("text has no room for --n-best or --score-target")
    if (trace or neighbors) and (format == "text" or score_target):
        raise typer.BadParameter("a trace goes with neither --format text nor --score-target")

    from gentool.commands.translate import translate

    results = translate(
        stream.read(),
        model,
        beam=beam,
        n_best=n_best,
        length_penalty=length_penalty,
        coverage_penalty=coverage_penalty,
        min_length=min_length,
        max_length=max_length,
        block_ngrams=block_ngrams,
        margin=margin,
        expert=expert,
        truncate=truncate,
        score_target=score_target,
        trace=trace,
        neighbors=Input.reader(stream, [neighbors]) if neighbors else None,
        on_error=stream.on_error,
    )
    stream.write(results, format)
