"""A saved index: one safetensors file, replaced atomically and mapped rather than read.

Its metadata holds the format version, the method, the language and the caller's `origin`.
"""

import json
import os
import secrets
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError, safe_open

from gentool.records import GentoolError
from gentool.retrieval.index import Index
from gentool.retrieval.packed import Strings
from gentool.retrieval.weights import Postings, Tokens

FORMAT_VERSION = 1  # covers how text becomes terms, as well as the arrays
FILE = "gentool-index.safetensors"
_STRINGS = ("vocabulary", "texts", "sources")
_TYPES = {"U8": np.uint8, "I32": np.int32, "I64": np.int64, "F32": np.float32}


def save_index(index: Index, origin: dict[str, Any], folder: Path) -> None:
    arrays = {"starts": index.starts, "tokens.ids": index.tokens.ids}
    arrays["tokens.bounds"] = index.tokens.bounds
    arrays |= {f"postings.{name}": array for name, array in index.postings._asdict().items()}
    for name in _STRINGS:
        strings = getattr(index, name)
        arrays |= {f"{name}.content": strings.content, f"{name}.bounds": strings.bounds}
    settings = {"method": index.method, "language": index.language, "origin": origin}
    metadata = {"format_version": str(FORMAT_VERSION), "settings": json.dumps(settings)}
    # Jobs that start together each write their own file, and the last rename wins.
    partial = folder / f".{secrets.token_hex(8)}.partial"
    try:
        partial.touch()
        mode = partial.stat().st_mode  # as the umask has it; safetensors would make it private
        safetensors.numpy.save_file(arrays, partial, metadata)
        partial.chmod(mode)
        with partial.open("rb") as file:
            os.fsync(file.fileno())
        partial.replace(folder / FILE)
    except (OSError, SafetensorError) as error:
        raise GentoolError(f"{folder}: cannot save the index ({error}); change --index") from error
    finally:
        partial.unlink(missing_ok=True)


def open_index(folder: Path) -> tuple[Index, dict[str, Any]] | None:
    """The index and its origin, or None if the folder has no index."""
    path = folder / FILE
    if not path.exists():
        return None
    try:
        with safe_open(path, "numpy"):  # checks the header against the file's size
            metadata, arrays = _mapped(path)
        if (version := int(metadata["format_version"])) > FORMAT_VERSION:
            raise GentoolError(
                f"{folder}: the index has format {version}, and this gentool reads up to "
                f"{FORMAT_VERSION}; upgrade gentool, or change --index"
            )
        settings = json.loads(metadata["settings"])
        index = Index(
            settings["method"],
            settings["language"],
            postings=Postings(*(arrays[f"postings.{name}"] for name in Postings._fields)),
            tokens=Tokens(arrays["tokens.ids"], arrays["tokens.bounds"]),
            starts=arrays["starts"],
            **{n: Strings(arrays[f"{n}.content"], arrays[f"{n}.bounds"]) for n in _STRINGS},
        )
        return index, settings["origin"]
    except (SafetensorError, KeyError, ValueError) as error:
        raise GentoolError(f"{path}: damaged or cut short; delete it to index again") from error


def _mapped(path: Path) -> tuple[dict[str, str], dict[str, np.ndarray]]:
    """safetensors' own loaders copy every array, which takes seconds for a large index."""
    content = np.asarray(np.memmap(path, np.uint8, "r"))
    body = 8 + int.from_bytes(content[:8].tobytes(), "little")
    header = json.loads(content[8:body].tobytes())
    metadata = header.pop("__metadata__")
    return metadata, {
        name: content[body:][slice(*entry["data_offsets"])].view(_TYPES[entry["dtype"]])
        for name, entry in header.items()
    }
