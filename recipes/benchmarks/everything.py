"""Every command and format, through each interface, as a Markdown table: everything.py [WORD...]

A cell has the seconds for one record, a usual input and ten times that. With words, only the
cases whose names hold one are run.
"""

import sys
from tempfile import TemporaryFile

import inputs
from cases import CASES
from measure import GENTOOL, converse, run

REQUESTS = 30
HEADINGS = ["", "Usual input", "File, s", "Pipe, s", "Python, s", "A reply, ms", "Peak MB", "Peer"]


def called(case, path, *whose):
    with TemporaryFile() as output:
        run([sys.executable, "call.py", case.name, path, *whose], stdout=output)
        output.seek(0)
        return float(output.read())


def figures(numbers):
    return " / ".join(f"{number:.2f}" if number < 10 else f"{number:.0f}" for number in numbers)


def row(case):
    is_training = case.words[0] == "train"  # one record would teach nothing
    sizes = [1, case.usual, 10 * case.usual][is_training:]
    paths = [inputs.save(case.make, size, case.suffix) for size in sizes]
    command, usual = [*GENTOOL, *case.words, *case.arguments], paths[-2]
    files = [run([*command, *case.paths(path)]) for path in paths]
    can_pipe = usual.is_file() and "cnndm" not in case.name  # its suffix tells its form
    pipes = [run(command, path, piped=True).seconds for path in paths if can_pipe]
    calls = [called(case, path) for path in paths]
    reply = peer = ""
    if case.header is not None:
        lines = usual.read_bytes().splitlines(keepends=True)
        opening, requests = b"".join(lines[: case.header]), lines[case.header :][:REQUESTS]
        reply = f"{1000 * converse(command, requests, opening):.1f}"
    if case.peer:
        ratio = called(case, usual, "peer") / calls[-2]
        peer = f"{ratio:.1f}× {case.peer.__name__.replace('_', '-')}"
    times = map(figures, ([cost.seconds for cost in files], pipes, calls))
    memory = figures(cost.megabytes for cost in files[-2:])
    return [f"`{case.name}`", f"{case.usual:,}", *times, reply, memory, peer]


def show(cells):
    print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    inputs.save(inputs.paragraphs, 2067, ".jsonl")
    (inputs.OUT / "scratch").mkdir(exist_ok=True)
    show(HEADINGS)
    show(["---"] * len(HEADINGS))
    for case in CASES:
        if any(word in case.name for word in sys.argv[1:] or [""]):
            show(row(case))
    if not sys.argv[1:]:
        show(["`info`", "", figures([run([*GENTOOL, "info"]).seconds]), *[""] * 5])
