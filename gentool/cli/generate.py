from typing import Annotated, Literal

import typer

from gentool.cli.groups import Stream, on_device
from gentool.cli.options import TemplateModel
from gentool.records.files import STDIN


@on_device
def generate(
    stream: Stream,
    model: TemplateModel = None,
    template: Annotated[
        int | None,
        typer.Option(metavar="N", help="Follow this template. `info --templates` lists them."),
    ] = None,
    templates: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", help="Use these templates (- for stdin), and the best for each table."
        ),
    ] = None,
    like: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Take the template from this example.")
    ] = None,
    vary: Annotated[
        bool, typer.Option("--vary", help="Draw a fitting template for each table, repeatably.")
    ] = False,
    seed: Annotated[int, typer.Option(metavar="N", help="Changes what --vary draws.")] = 0,
    follow: Annotated[
        Literal["wording", "states"],
        typer.Option(help="Keep to a template's wording, or to its exact states."),
    ] = "wording",
    complete: Annotated[
        bool, typer.Option("--complete", help="Say what the template omits in a further sentence.")
    ] = False,
    n_best: Annotated[
        int,
        typer.Option(
            metavar="K", min=1, max=100, help="Add the K best texts, from different templates."
        ),
    ] = 1,
    format: Annotated[
        Literal["jsonl", "text"] | None,
        typer.Option(help="Write whole records, or bare texts: the default, except with --n-best."),
    ] = None,
) -> None:
    """Write a text for each table.

    \b
    Example:
      echo '{"name": "Aromi", "eatType": "pub", "food": "Thai"}' | gentool generate --template 17
    """
    if templates == STDIN and STDIN in (stream.files or [STDIN]):
        raise typer.BadParameter(
            "it takes stdin, so name a file of tables", param_hint="--templates -"
        )
    if n_best > 1 and format == "text":
        raise typer.BadParameter("text has no room for alternatives", param_hint="--n-best")
    format = format or ("jsonl" if n_best > 1 else "text")

    from gentool.commands.generate import generate
    from gentool.templates.catalogue import read_templates

    results = generate(
        stream.read(),
        model=model,
        template=template,
        templates=None if templates is None else read_templates(templates),
        like=like,
        follow=follow,
        complete=complete,
        n_best=n_best,
        vary=vary,
        seed=seed,
        segments=format == "jsonl",
        on_error=stream.on_error,
    )
    stream.write(results, format)
