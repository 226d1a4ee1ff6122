from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import typer

from gentool.cli.groups import TextStream
from gentool.cli.options import parse_pairs
from gentool.records.charsets import Charset
from gentool.records.files import STDIN
from gentool.records.record import located

# The keys of --field that are meant for the documents, and what a document calls them.
_DOCUMENT_KEYS = {"text": "text", "source": "id"}


@dataclass(kw_only=True)
class Questions(TextStream):
    """Here `--encoding` is the documents', which seldom come from where the questions do."""

    encoding: Annotated[
        str, typer.Option("--input-encoding", metavar="NAME", help="That of the questions.")
    ] = "utf-8"

    @property
    def charset(self) -> Charset:
        return Charset(self.encoding, "--input-encoding")


def retrieve(
    stream: Questions,
    documents: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PATH",
            help="JSON Lines with 'text', a document, or a folder of them. May be repeated.",
        ),
    ] = None,
    question: Annotated[
        list[str] | None,
        typer.Option(metavar="TEXT", help="Ask this, instead of reading records. May be repeated."),
    ] = None,
    top: Annotated[
        int, typer.Option(metavar="K", min=1, max=10_000, help="Passages for each question.")
    ] = 5,
    method: Annotated[
        Literal["bm25", "tfidf", "bow"] | None,
        typer.Option(help="How to score a passage. By default, bm25."),
    ] = None,
    rerank: Annotated[
        bool, typer.Option(help="With bm25, favour passages where the question's words are close.")
    ] = True,
    index: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Keep the index here, until the documents change."),
    ] = None,
    passage_size: Annotated[
        int, typer.Option(metavar="N", min=50, help="Split documents of over N characters.")
    ] = 2000,
    document_encoding: Annotated[
        str, typer.Option("--encoding", metavar="NAME", help="That of the documents.")
    ] = "utf-8",
) -> None:
    """Find the passages that may answer each question.

    \b
    Example:
      gentool retrieve --documents reports/ --question "Who signed it?" | gentool qa-span
    """
    if question and stream.files:
        raise typer.BadParameter("give it or files of questions, not both", param_hint="--question")
    if not question and STDIN in (documents or ()) and STDIN in (stream.files or [STDIN]):
        raise typer.BadParameter(
            "it takes stdin, so give --question or a file of questions", param_hint="--documents -"
        )
    fields = parse_pairs(stream.aliases, "--field")
    document_fields = {own: fields.pop(key) for key, own in _DOCUMENT_KEYS.items() if key in fields}
    if stream.input_format == "text":
        fields["question"] = "text"
    stream.aliases = [f"{key}={alias}" for key, alias in fields.items()]
    if question:
        stream.supply([located({"question": text}, "--question") for text in question])

    from gentool.commands.retrieve import retrieve

    results = retrieve(
        stream.read(),
        documents,
        index=index,
        method=method,
        top=top,
        rerank=rerank,
        passage_size=passage_size,
        document_fields=document_fields,
        encoding=document_encoding,
        on_error=stream.on_error,
    )
    stream.write(results)
