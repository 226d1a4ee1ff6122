from pathlib import Path
from typing import Annotated, Literal

import typer

from gentool.cli.groups import TextStream, on_device
from gentool.cli.options import FormatOption


@on_device
def summarize_extract(
    stream: TextStream,
    sentences: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="At most N sentences. With no limit given, 3."),
    ] = None,
    words: Annotated[int | None, typer.Option(metavar="N", min=1, help="At most N words.")] = None,
    ratio: Annotated[
        float | None,
        typer.Option(metavar="SHARE", min=0, max=1, help="At most this share of the sentences."),
    ] = None,
    threshold: Annotated[
        float | None,
        typer.Option(metavar="SCORE", min=0, max=1, help="Only sentences that score this much."),
    ] = None,
    model: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A folder made by `train extractor`.")
    ] = None,
    method: Annotated[
        Literal["central", "luhn", "lead", "oracle"] | None,
        typer.Option(
            help="With no model: centrality and position (the default), frequent words, "
            "the first sentences, or those closest to 'target'."
        ),
    ] = None,
    weights: Annotated[
        Literal["count", "tfidf", "bm25"] | None,
        typer.Option(help="How --method luhn weighs a word. By default, its count."),
    ] = None,
    keep_stop_words: Annotated[
        bool, typer.Option("--keep-stop-words", help="Let --method luhn count 'the' and its like.")
    ] = False,
    format: FormatOption = "jsonl",
) -> None:
    """Summarise each text with its own most telling sentences.

    \b
    Example:
      gentool preprocess --from documents reports/ | gentool summarize-extract --sentences 3
    """
    from gentool.commands.summarize_extract import summarize_extract

    results = summarize_extract(
        stream.read(),
        model=model,
        method=method,
        sentences=sentences,
        words=words,
        ratio=ratio,
        threshold=threshold,
        weights=weights,
        keep_stop_words=keep_stop_words,
        on_error=stream.on_error,
    )
    stream.write(results, format)
