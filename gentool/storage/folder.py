"""A model folder: `config.json`, safetensors weights and JSON documents. Nothing is pickled."""

import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from safetensors import SafetensorError

from gentool.records import GentoolError, map_records, read_records
from gentool.records.codec import format_json
from gentool.records.files import Source

if TYPE_CHECKING:  # `info` and `view` start without it
    import numpy as np

FORMAT_VERSION = 1
CONFIG = "config.json"
WEIGHTS = "weights.safetensors"
METRICS = "metrics.jsonl"
RUN = "run.json"
UNFINISHED = ".gentool-unfinished"
BUNDLED = Path(__file__).parent / "bundled"


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    config: dict[str, Any]

    @property
    def fingerprint(self) -> str:
        """Names the weights and `.json` documents. People may edit the `.jsonl` ones."""
        return str(self.config["fingerprint"])

    def arrays(self) -> dict[str, "np.ndarray"]:
        from safetensors.numpy import load_file

        try:
            return load_file(self.path / WEIGHTS)
        except SafetensorError as error:
            raise _damaged(self.path / WEIGHTS) from error

    def document(self, name: str) -> Any:
        """The object in a `.json` file, or the list of objects in a `.jsonl` file."""
        if _is_editable(name):
            return list(map_records(read_records([self.path / name]), lambda record: record))
        return _read_json(self.path / name)


def save_model(
    path: Source,
    config: Mapping[str, Any],
    arrays: Mapping[str, "np.ndarray"],
    documents: Mapping[str, Any],
) -> ModelFolder:
    """Write a model into the folder `path`. `config` must name its `kind`."""
    import numpy as np
    import safetensors.numpy

    path = Path(path)
    path.mkdir(exist_ok=True)
    contents = {name: _serialise(name, document) for name, document in documents.items()}
    contents[WEIGHTS] = safetensors.numpy.save(
        {name: np.asarray(array, order="C") for name, array in arrays.items()}
    )
    fixed = {name: contents[name] for name in sorted(contents) if not _is_editable(name)}
    saved = {
        **config,
        "format_version": FORMAT_VERSION,
        "fingerprint": hashlib.sha256(b"".join(fixed.values())).hexdigest()[:16],
        "files": {name: len(fixed[name]) if name in fixed else None for name in sorted(contents)},
    }
    # Written last, so a folder that has a config has the rest.
    contents[CONFIG] = (json.dumps(saved, indent=2, ensure_ascii=False) + "\n").encode()
    for name, content in contents.items():
        with (path / name).open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
    return ModelFolder(path, saved)


def open_model(path: Source | None, kind: str | None, bundled: str = "e2e") -> ModelFolder:
    """The whole model at `path`, or else a bundled one. A `kind` of None accepts any."""
    folder = BUNDLED / bundled if path is None else Path(path)
    config = read_config(folder)
    if kind is not None and config["kind"] != kind:
        raise GentoolError(
            f"{folder}: the model is of kind {config['kind']!r}; "
            f"give --model one made by `gentool train {kind}`"
        )
    for name, size in config["files"].items():
        file = folder / name
        if not file.is_file() or size not in (None, file.stat().st_size):
            raise _damaged(file)
    return ModelFolder(folder, config)


def read_config(folder: Path) -> dict[str, Any]:
    if not (folder / CONFIG).is_file():
        if any((place / UNFINISHED).exists() for place in (folder, Path(f"{folder}.partial"))):
            raise GentoolError(f"{folder}: training has not finished; wait, or resume it")
        problem = f"not a model folder (no {CONFIG})" if folder.exists() else "no such folder"
        raise GentoolError(f"{folder}: {problem}; give --model the --out of `gentool train`")
    match config := _read_json(folder / CONFIG):
        case {"format_version": int(version)} if version > FORMAT_VERSION:
            raise GentoolError(
                f"{folder}: the model has format {version}, and this gentool reads up to "
                f"{FORMAT_VERSION}; upgrade gentool"
            )
        case {"format_version": int(), "kind": str(), "fingerprint": str(), "files": dict()}:
            return dict(config)
    raise GentoolError(f"{folder}: not a gentool model; give --model the --out of `gentool train`")


def _is_editable(name: str) -> bool:
    return name.endswith(".jsonl")


def _serialise(name: str, document: Any) -> bytes:
    values = document if _is_editable(name) else [document]
    return "".join(f"{format_json(value)}\n" for value in values).encode(errors="backslashreplace")


def _read_json(file: Path) -> Any:
    try:
        return json.loads(file.read_bytes())
    except ValueError as error:
        raise _damaged(file) from error


def _damaged(file: Path) -> GentoolError:
    return GentoolError(f"{file}: missing, cut short or changed; copy or train the model again")
