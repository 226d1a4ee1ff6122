"""call.py CASE PATH [peer]: print the seconds of a case's Python call, or of its peer's."""

import sys
import time
from collections import deque
from importlib import import_module

import inputs
from cases import CASES

from gentool.nn.hardware import configure
from gentool.records import OnError, read_records


def ours(case, path):
    configure()
    words, options = case.words, dict(case.options)
    name = "_".join(words if words[0] == "train" else words[:1]).replace("-", "_")
    function = getattr(import_module(f"gentool.commands.{name}"), name)
    if "on_error" in options:
        options["on_error"] = OnError(keep=True)
    if name == "generate":
        options["segments"] = False  # as on the command line, which writes bare text
    start = time.perf_counter()
    if name == "preprocess":
        results = function(words[-1], case.paths(path), **options)
    else:
        results = function(read_records([path]), *([words[1:]] * (name == "score")), **options)
    if not isinstance(results, str | dict):
        deque(results, maxlen=0)
    return time.perf_counter() - start


name, path, *as_peer = sys.argv[1:]
(case,) = (case for case in CASES if case.name == name)
if not as_peer and case.words[0] != "train":  # so that no import is timed, as for a peer
    ours(case, inputs.save(case.make, 1, case.suffix))
print(case.peer(path, **case.options) if as_peer else ours(case, path))
