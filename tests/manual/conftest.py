"""A folder in which every file that the manual names exists, and is tiny."""

import hashlib
import os
import sys
import tarfile
from pathlib import Path

import pytest
from PIL import Image, ImageDraw

from gentool.commands.preprocess import preprocess

import samples
from tiny_models import save_tiny

ROOT = Path(__file__).parents[2]

# The real command, but with short budgets, and tiny models in place of the hub's large ones.
GENTOOL = """#!{python}
import re, sys
from gentool.cli.main import main

line = "\\0".join(sys.argv[1:])
line = re.sub(r"--(minutes|epochs)\\0\\d+", "--steps\\0" "3", line).replace("30000", "12")
if re.match("train\\0(seq2seq|lm|extractor|reader|planner)", line) and "--steps" not in line:
    line += "\\0--steps\\0" + ("60" if "planner" in line else "3")
line = re.sub(r"google-t5/t5-small|facebook/bart-large-cnn", "tiny/t5", line)
sys.argv[1:] = re.sub(r"(openai-community/)?gpt2", "tiny/gpt2", line).split("\\0")
main()
"""
# torchrun's own parser reads the line. Launching would open a port, so one rank runs directly.
TORCHRUN = """#!{python}
import os, sys
from torch.distributed.run import parse_args

parsed = parse_args(sys.argv[1:])
assert parsed.module
os.execvp(parsed.training_script, [parsed.training_script, *parsed.training_script_args])
"""
SHIMS = {
    "gentool": GENTOOL,
    "torchrun": TORCHRUN,
    "make": '#!/bin/sh\nPATH=${{PATH#*:}} exec make -C {root} --dry-run "$@"\n',
    "python": '#!/bin/sh\nexec {python} "$@"\n',
}


def texts():
    german, english = zip(*samples.sentences(40), strict=True)
    german = ["Eine Gruppe lädt Baumwolle.", *german[1:]]
    tables = [{"name": "Aromi", "eatType": "pub", "food": "Thai", "area": "riverside"}]
    pairs = [{"text": de, "target": en} for de, en in zip(german, english, strict=True)]
    stories = [dict(zip(("text", "target"), samples.story(n), strict=True)) for n in range(3)]
    box, summary = samples.wikibio(30)
    for names, content in {
        "train.de val.de test.de news.de sentences.txt": samples.lines(german),
        "train.en val.en test.en test.en0 test.en1 captions.txt corpus.txt": samples.lines(english),
        "news.en": samples.lines(english[:2]),
        "pairs.tsv": samples.sheet(zip(german, english, strict=True), "\t"),
        "pairs.jsonl train.jsonl test.jsonl news.jsonl": samples.json_lines(pairs),
        "before.jsonl after.jsonl in.jsonl": samples.json_lines(
            p | {"output": "A."} for p in pairs
        ),
        "held-out.jsonl": samples.json_lines({"caption": text} for text in english[:3]),
        "tables.jsonl": samples.json_lines(tables),
        "stories.jsonl": samples.json_lines(stories),
        "trainset.csv devset.csv": samples.e2e(48),
        "testset_w_refs.csv": samples.e2e(2),
        "their-system.txt tgen.tsv": samples.lines(text for _, text in samples.restaurants(2)),
        "train.csv test.csv": samples.cnndm(20),
        "train.json": samples.rotowire(60),
        "test.json": samples.rotowire(1),
        "train-v1.1.json": samples.squad(20),
        "train.box": box,
        "train.summary": summary,
        "formulas.txt": samples.lines(samples.FORMULAS),
        "all_test.txt": "http://example.com/a\n",
        "reports/treaty.md": "# Treaty\n\nThe treaty was signed by Maria Lopez in 1921.\n",
        "packed/train/a.xml packed/dev/a.xml": samples.webnlg(2),
        "packed/a.sgm": samples.reuters(40),
        f"packed/{hashlib.sha1(b'http://example.com/a').hexdigest()}.story": "A.\n@highlight\nB.",
        **{f"crohme/train/{n}.inkml": samples.inkml(n) for n in range(8)},
    }.items():
        yield from ((name, content) for name in names.split())


@pytest.fixture(scope="session")
def stage(tmp_path_factory):
    """The folder to copy for each page, and the environment to run in."""
    folder, shims = tmp_path_factory.mktemp("files"), tmp_path_factory.mktemp("bin")
    for name, content in texts():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)
    for name in (
        "cnn_stories.tgz",
        "dailymail_stories.tgz",
        "reuters21578.tar.gz",
        "release-3.0-en.tar.gz",
    ):
        with tarfile.open(folder / name, "w:gz") as archive:
            archive.add(folder / "packed", "packed")
    for name, corpus, source in [
        ("game", "rotowire", "test.json"),
        ("my-questions", "squad", "train-v1.1.json"),
    ]:
        records = preprocess(corpus, [folder / source])
        (folder / f"{name}.jsonl").write_text(samples.json_lines(records))
    image = Image.new("L", (60, 24), 255)
    ImageDraw.Draw(image).text((4, 4), "x + 1")
    image.save(folder / "formula.png")
    for name in ("t5", "gpt2"):
        save_tiny(name, folder / "tiny" / name)
    for name, script in SHIMS.items():
        (shims / name).write_text(script.format(python=sys.executable, root=ROOT))
        (shims / name).chmod(0o755)
    return folder, {"PATH": f"{shims}:{os.environ['PATH']}"}
