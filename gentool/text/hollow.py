"""Importing one module of a library without the rest, which would double a command's start-up."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec, module_from_spec


@contextmanager
def hollow(*packages: str) -> Iterator[None]:
    """Within the block, these packages' `__init__` is not run. Name a parent before its child.

    What the block imports from them is then forgotten, so that others still get them whole.
    """
    before = set(sys.modules)
    for name in packages:
        if name not in sys.modules and (spec := find_spec(name)):
            sys.modules[name] = module_from_spec(spec)
    try:
        yield
    finally:
        hollowed = set(packages) - before
        for name in sys.modules.keys() - before:
            if name.partition(".")[0] in hollowed:
                del sys.modules[name]
