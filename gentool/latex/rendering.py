"""Untrusted formulas to images, through `latex` and `dvipng`, hundreds to a run."""

import os
import re
import resource
import secrets
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

from PIL import Image

from gentool.latex.tokens import bare, join, tokenize
from gentool.latex.vetting import vet
from gentool.records import GentoolError, RecordError, attempt

Rendering = Image.Image | RecordError

DPI = 200
SECONDS = 10  # of processor time for one run, so that a busy machine changes no result
_BATCH = 500
_MAX_PIXELS = 10_000_000
_MAX_MEMORY = 2**30
# Flush left on a wide page, so that no formula is squeezed or moved by a fraction of a pixel.
_PREAMBLE = r"""\documentclass[fleqn]{article}
\usepackage{amsmath,amssymb}
\pagestyle{empty}\nofiles\textwidth=300cm\textheight=300cm
\begin{document}
"""
_CONFINED = {
    "openin_any": "p",
    "openout_any": "p",
    "shell_escape": "f",
    "max_print_line": "10000",
    **dict.fromkeys(("MKTEXTEX", "MKTEXTFM", "MKTEXMF", "MKTEXFMT"), "0"),
}
_LATEX = ("latex", "-no-shell-escape", "-no-parse-first-line", "-interaction=batchmode", "f.tex")
_DVIPNG = (
    *("dvipng", "-q", "--nogs", "--dvinum", "-T", "tight", "-z", "1"),
    *("-D", str(DPI), "-o", "%d.png", "f.dvi"),
)


def require_tex() -> None:
    if not all(map(shutil.which, ("latex", "dvipng", "kpsewhich"))):
        raise GentoolError(
            "rendering formulas needs TeX; on Debian, `apt install texlive-latex-base dvipng`"
        )


def render(formulas: Sequence[str]) -> list[Rendering]:
    """Each formula as display maths at 10 points, grey on white, or why it does not compile."""
    require_tex()
    sources = [_source(formula) for formula in formulas]
    results: dict[str, Rendering] = {
        source: fault for source in set(sources) if (fault := attempt(vet, source))
    }
    waiting = [source for source in dict.fromkeys(sources) if source not in results]
    size = _BATCH
    while waiting:
        try:
            done = _typeset(waiting[:size])
        except subprocess.CalledProcessError:
            if min(size, len(waiting)) > 1:  # close in on the formula at fault
                size = min(size, len(waiting)) // 2
                continue
            done, size = [RecordError("TeX ran out of time or memory; simplify it")], _BATCH
        results.update(zip(waiting, done, strict=False))
        waiting = waiting[len(done) :]
    return [results[source] for source in sources]


def _source(formula: str) -> str:
    tokens = tokenize(formula)
    return join(tokens) if tokens == formula.split() else " ".join(bare(formula).split())


def _typeset(sources: Sequence[str]) -> list[Rendering]:
    """The results of the first sources: all, unless a faulty one left TeX inside a group."""
    mark = secrets.token_hex(8)
    pages = (
        f"\\typeout{{{mark} \\the\\currentgrouplevel}}\\setcounter{{page}}{{{page}}}\n"
        f"\\[ {source} \\]\n\n\\null\\clearpage\n"
        for page, source in enumerate(sources, 1)
    )
    with tempfile.TemporaryDirectory(prefix="gentool-") as name:
        folder = Path(name)
        (folder / "f.tex").write_text(_PREAMBLE + "".join(pages) + "\\end{document}\n")
        _run(_LATEX, folder)  # it fails if any formula does, so its log decides
        log = folder / "f.log"
        preamble, *reports = (log.read_text("latin-1") if log.exists() else "").split(f"{mark} ")
        if not reports:
            raise GentoolError(f"latex cannot start: {_fault(preamble)}; check its installation")
        level = reports[0].partition("\n")[0] + "\n"
        faults = [_fault(text) for text in takewhile(lambda text: text.startswith(level), reports)]
        if not all(faults):
            _run(_DVIPNG, folder).check_returncode()
        return [
            RecordError(f"the formula does not compile: {fault}; mend it")
            if fault
            else _read_page(folder / f"{page}.png")
            for page, fault in enumerate(faults, 1)
        ]


def _run(command: Sequence[str], folder: Path) -> subprocess.CompletedProcess[bytes]:
    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))
        resource.setrlimit(resource.RLIMIT_DATA, (_MAX_MEMORY, _MAX_MEMORY))

    done = subprocess.run(
        command,
        cwd=folder,
        env=os.environ | _CONFINED | {"TEXMFOUTPUT": str(folder)},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        preexec_fn=limit,
    )
    if done.returncode < 0:
        raise subprocess.CalledProcessError(done.returncode, command)
    return done


def _fault(report: str) -> str | None:
    error = re.search(r"^! (.*?)\.?$", report, re.MULTILINE)
    return error[1] if error else None


def _read_page(path: Path) -> Rendering:
    too_large = RecordError("the formula is too large to draw; shorten its spaces and rules")
    try:
        with Image.open(path) as image:
            return too_large if image.width * image.height > _MAX_PIXELS else image.convert("L")
    except (Image.DecompressionBombError, FileNotFoundError):
        return too_large
