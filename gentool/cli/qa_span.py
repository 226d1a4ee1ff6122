from typing import Annotated

import typer

from gentool.cli.groups import Stream, on_device
from gentool.cli.options import FormatOption


@on_device
def qa_span(
    stream: Stream,
    model: Annotated[
        str | None,
        typer.Option(
            "--model",
            metavar="MODEL",
            help="A folder made by `train reader`, or a span reader on the Hugging Face hub. "
            "By default, deepset/tinyroberta-squad2.",
        ),
    ] = None,
    always_answer: Annotated[
        bool, typer.Option("--always-answer", help="Give the best span even if none seems right.")
    ] = False,
    n_best: Annotated[
        int, typer.Option(metavar="K", min=1, max=20, help="Add the K best distinct answers.")
    ] = 1,
    max_length: Annotated[
        int, typer.Option(metavar="N", min=1, max=512, help="The longest answer, in tokens.")
    ] = 30,
    format: FormatOption = "jsonl",
) -> None:
    """Answer each question with a span of its context or passages.

    \b
    Example:
      echo '{"question": "Who signed it?", "context": "Ann signed it."}' | gentool qa-span
    """
    if n_best > 1 and format == "text":
        raise typer.BadParameter("text has no room for alternatives", param_hint="--n-best")

    from gentool.commands.qa_span import qa_span

    results = qa_span(
        stream.read(),
        model=model,
        always_answer=always_answer,
        n_best=n_best,
        max_length=max_length,
        on_error=stream.on_error,
    )
    stream.write(results, format)
