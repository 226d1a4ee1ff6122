"""The commands and the kinds of model, in the order of `--help`.

The command `a-b` is the function `a_b` of the module `gentool.cli.a_b`, and `train KIND` is the
function `KIND` of `gentool.cli.train.KIND`. Its docstring is its help, and ends with an example.
"""

COMMANDS = [
    "generate",
    "info",
    "preprocess",
    "train",
    "segment-hsmm",
    "templates-extract",
    "translate",
    "sample",
    "summarize-extract",
    "retrieve",
    "qa-span",
    "eval-extractive",
    "score",
    "view",
]

KINDS = ["hsmm", "facts", "seq2seq", "planner", "lm", "ngram", "extractor", "reader"]
