"""What `everything.py` times: each command line, with the Python call that does the same."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import inputs
import peers

from gentool.training.budget import Budget

import samples

MODEL = "../{}/out/model".format
SCRATCH = "out/scratch"
PARAGRAPHS = "out/inputs/paragraphs-2067.jsonl"


@dataclass
class Case:
    name: str
    command: str  # without the options
    make: Callable
    usual: int
    options: dict = field(default_factory=dict)
    peer: Callable | None = None
    suffix: str = ".jsonl"
    members: tuple = ()  # the files to name, if the input is a folder and not named itself
    header: int | None = 0  # lines before the first request; None if it answers only at the end

    @property
    def words(self):
        return self.command.split()

    @property
    def arguments(self):
        """The options of the command line."""
        return [part for name, value in self.options.items() for part in _option(name, value)]

    def paths(self, path):
        return [Path(path, member) for member in self.members] or [path]


def _option(name, value):
    if name == "budget":
        return ["--steps", str(value.steps)]
    flag = f"--{name.replace('_', '-')}"
    return [flag] if value is True else [flag, str(value)]


def reader(format, make, usual, suffix="", header=None, members=(), **options):
    name = f"preprocess --from {format}"
    return Case(name, name, make, usual, options, None, suffix, members, header)


def trainer(kind, make, usual, steps, **options):
    options |= {"out": f"{SCRATCH}/model", "restart": True}
    options |= {"budget": Budget(steps)} if steps else {}
    return Case(f"train {kind}", f"train {kind}", make, usual, options, header=None)


def scorer(metric, make, usual, peer=None):
    return Case(f"score {metric}", f"score {metric}", make, usual, peer=peer, header=None)


def runner(command, make, usual, peer=None, label="", header=0, **options):
    return Case(f"{command}{label}", command, make, usual, options, peer, header=header)


IMAGES = {"images": Path(SCRATCH, "images")}
CASES = [
    runner("generate", inputs.tables, 1500),
    runner("generate", inputs.tables, 1500, label=" --template 17", template=17),
    runner("segment-hsmm", inputs.pairs, 2000),
    runner("templates-extract", inputs.segmented, 3000, header=None),
    runner("eval-extractive", inputs.claims, 3000, header=None),
    runner("translate", inputs.sentences, 1000, label=", texts", model=MODEL("multi30k")),
    runner("translate", inputs.images, 100, label=", images", model=MODEL("im2latex")),
    runner("translate", inputs.games, 16, label=", planner", model=MODEL("rotowire")),
    runner("sample", inputs.openings, 1000, model="out/lm"),
    runner("summarize-extract", inputs.stories, 500, peers.sumy),
    runner("summarize-extract", inputs.stories, 50, label=" --model", model=MODEL("cnndm-extract")),
    runner("retrieve", inputs.bare_questions, 5000, peers.bm25s, documents=PARAGRAPHS),
    runner("qa-span", inputs.questions, 32, peers.transformers),
    runner("view", inputs.segmented, 1000, header=None),
    scorer("bleu", inputs.compressions, 4000, peers.sacrebleu),
    scorer("rouge", inputs.summaries, 1000, peers.rouge_score),
    reader("csv", inputs.products, 20_000, ".csv", header=1),
    reader("e2e", inputs.e2e_rows, 42_061, ".csv"),
    reader("tsv", inputs.tab_separated, 20_000, ".tsv", header=0),
    reader("parallel", inputs.parallel, 20_000, members=("de", "en")),
    reader("documents", inputs.documents, 500),
    reader("cnndm", samples.cnndm, 10_000, ".csv"),
    reader("reuters", samples.reuters, 2000, ".sgm"),
    reader("rotowire", samples.rotowire, 2000, ".json"),
    reader("squad", samples.squad, 10_000, ".json"),
    reader("webnlg", samples.webnlg, 5000, ".xml"),
    reader("wikibio", inputs.infoboxes, 5000, members=("in.box",)),
    reader("im2latex", inputs.typeset, 1000, members=("formulas", "in")),
    reader("inkml", inputs.strokes, 300, **IMAGES),
    reader("latex", inputs.formulas, 100, ".txt", **IMAGES, on_error="keep"),
    trainer("hsmm", inputs.pairs, 100, 20, top=5),
    trainer("facts", inputs.pairs, 1000, 100),
    trainer("seq2seq", inputs.translations, 2000, 10),
    trainer("planner", inputs.small_games, 60, 60),
    trainer("lm", inputs.translations, 2000, 10),
    trainer("ngram", inputs.translations, 2000, None),
    trainer("extractor", inputs.stories, 100, 5),
    trainer("reader", inputs.questions, 300, 5),
]
