"""Every example of the README and docs runs, in its page's order, and every link holds."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from reference import reference

ROOT = Path(__file__).parents[2]
PAGES = {path.stem: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*\n)((?:(?!\$ ).*\n)*)", re.MULTILINE)
# These would change the machine. test_installing.py and test_pipes.py cover what they do.
ELSEWHERE = re.compile(
    r"^(pip install|gentool --install-completion).*| && \. \.venv\S+", re.MULTILINE
)

SHOP = f"python {ROOT}/recipes/products/catalogue.py 100 > shop.csv"
DE_EN = "gentool train seq2seq pairs.jsonl --out de-en"
ROW = "gentool preprocess --from csv shop.csv --target description --list 'colours=;' | sed -n 1p"
# What a page takes for granted, and is too slow to make for all.
BEFORE = {
    "README": f"{SHOP}; {ROW} > new.jsonl",
    "facts": f"{SHOP}; {ROW} | sed s/target/output/ > outputs.jsonl",
    "formulas": """echo '{"image": "formula.png", "target": "x + 1"}' > test.jsonl""",
    "view": DE_EN,
    "mistake": DE_EN,
    "cluster": "mkdir shards; touch shards/{1,2,4,5,6,7,8}",
    "tutorial": f"ln -s {ROOT}/recipes .",
}
# Their output depends on real data, or on a model whose rounding differs between machines.
UNCOMPARED = re.compile(
    r"reuters|tgen\.tsv|^grep |from documents|new\.jsonl|train hsmm|\"score\": 0\.9"
)
NEEDS = {"formulas": "dvipng", "documents": "jq"}


def steps(page):
    """Each piece of shell, with what the page shows it printing."""
    for language, block in BLOCK.findall(page.read_text()):
        if language == "sh":
            yield ELSEWHERE.sub("", block), None
        elif language == "python":
            yield f"python -c {shlex.quote(block)}", None
        elif language == "console":
            for line, shown in COMMAND.findall(block):
                if file := re.fullmatch(r"cat (\S+)\n", line):  # how a page gives a file
                    yield f"printf %s {shlex.quote(shown)} > {file[1]}", None
                else:
                    yield line, None if UNCOMPARED.search(line + shown) else shown
        else:
            assert language in ("", "json", "text")


def matches(shown, printed):
    """Where "..." stands for anything, and lines may have been wrapped."""
    parts = "".join(shown.split()).split("...")
    return re.fullmatch(".*".join(map(re.escape, parts)), "".join(printed.split()))


@pytest.mark.parametrize("name", [name for name, page in PAGES.items() if any(steps(page))])
def test_examples(name, stage, tmp_path):
    if name in NEEDS and not shutil.which(NEEDS[name]):
        pytest.skip(f"needs {NEEDS[name]}")
    if name == "results" and not os.environ.get("GENTOOL_DATA"):
        pytest.skip("needs the real data sets: set GENTOOL_DATA to their folder")
    files, environment = stage
    shutil.copytree(files, tmp_path, dirs_exist_ok=True)
    own = [(BEFORE.get(name, ""), None), *steps(PAGES[name])]
    script = "".join(f"{{ :\n{line}\n}} > .printed-{n}\n" for n, (line, _) in enumerate(own))
    done = subprocess.run(
        ["bash", "-exo", "pipefail", "-c", script],
        cwd=tmp_path,
        env=os.environ | environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr[-1500:]
    for number, (line, shown) in enumerate(own):
        printed = (tmp_path / f".printed-{number}").read_text()
        assert shown is None or matches(shown, printed), (line, printed)


def test_the_command_reference_is_current():
    assert PAGES["commands"].read_text() == reference(), "run `make reference`"


@pytest.mark.parametrize("name", PAGES)
def test_links(name):
    for target in re.findall(r"\]\((?!http)([^)]+)\)", BLOCK.sub("", PAGES[name].read_text())):
        file, _, anchor = target.partition("#")
        path = PAGES[name].parent / file if file else PAGES[name]
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], target
