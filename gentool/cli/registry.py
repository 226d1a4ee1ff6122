"""The commands, in the order of `gentool --help`.

The command `a-b` is the attribute `a_b` of the module `gentool.cli.a_b`: a function, or a
`typer.Typer` for a group. Its docstring is its help, and ends with an example.
"""

COMMANDS = [
    "generate",
    "info",
    "preprocess",
    "train",
    "segment-hsmm",
    "templates-extract",
    "eval-extractive",
    "score",
]
