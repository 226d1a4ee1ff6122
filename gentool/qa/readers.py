"""Opening a reader of any kind."""

from pathlib import Path
from typing import Any

import torch

from gentool.nn.device import inference_dtype
from gentool.pretrained.encoder import FrozenEncoder, Tokenizer
from gentool.pretrained.hub import Checkpoint, open_checkpoint, stored_checkpoint
from gentool.qa.scratch import ScratchReader
from gentool.qa.tuned import WINDOW, TunedReader
from gentool.qa.windows import Reader
from gentool.records import GentoolError
from gentool.storage import open_model
from gentool.storage.folder import CONFIG

DEFAULT_READER = "deepset/tinyroberta-squad2"


def open_reader(model: Path | str | None, device: torch.device) -> Reader[Any]:
    """A folder made by `train reader`, one saved by transformers, or a hub name."""
    if model is not None and _is_own(Path(model)):
        folder = open_model(model, "reader")
        if "pretrained" not in folder.config:
            return ScratchReader.load(folder, device)
        checkpoint, window = stored_checkpoint(folder), folder.config["window"]
    else:
        checkpoint, window = open_checkpoint(model or DEFAULT_READER), WINDOW
    encoder = FrozenEncoder(checkpoint, device, inference_dtype(device), spans=True)
    return TunedReader(Tokenizer(checkpoint), encoder, window)


def open_encoder(model: Path | str) -> Checkpoint:
    """What to tune: a pretrained encoder, or a reader that was itself tuned from one."""
    if not _is_own(Path(model)):
        return open_checkpoint(model)
    folder = open_model(model, "reader")
    if "pretrained" not in folder.config:
        raise GentoolError(f"{model}: trained from scratch; give --encoder a pretrained model")
    return stored_checkpoint(folder)


def _is_own(path: Path) -> bool:
    if (path / CONFIG).is_file():
        return b'"format_version"' in (path / CONFIG).read_bytes()
    return Path(f"{path}.partial").exists()
