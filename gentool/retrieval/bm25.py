"""bm25s, imported without JAX. Finding JAX, it would start it, and JAX takes most of a GPU."""

import sys

sys.modules.setdefault("jax", None)  # type: ignore[arg-type]
try:
    from bm25s import BM25
finally:
    if sys.modules["jax"] is None:
        del sys.modules["jax"]

__all__ = ["BM25"]
