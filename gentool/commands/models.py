"""From the value of `--model` or `--init` to a model. Each family is imported only if needed."""

import json
import math
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gentool.records import GentoolError
from gentool.search.writer import Writer
from gentool.storage import ModelFolder, open_model
from gentool.storage.folder import CONFIG

if TYPE_CHECKING:
    from gentool.pretrained.hub import Checkpoint

SHORT_NAMES = {
    "t5-small": "google-t5/t5-small",
    "bart-large-cnn": "facebook/bart-large-cnn",
    "gpt2": "openai-community/gpt2",
}


def open_writer(model: Path | str, expert: int | None = None) -> Writer[Any]:
    """The writer that `translate` and `sample` search with."""
    if checkpoint := pretrained_checkpoint(model):
        from gentool.pretrained.writer import hub_writer

        _refuse_expert(model, expert)
        return hub_writer(checkpoint)
    folder = open_model(model, None)
    match folder.config["kind"]:
        case "seq2seq":
            from gentool.seq2seq.model import Seq2SeqWriter

            return Seq2SeqWriter(folder, expert)
        case "lm":
            from gentool.lm.writer import LmWriter

            _refuse_expert(model, expert)
            return LmWriter(folder)
        case "ngram":
            from gentool.lm.ngram_writer import NgramWriter

            _refuse_expert(model, expert)
            return NgramWriter(folder)
        case "planner":
            raise GentoolError(f"{model}: a planner works alone, in `gentool translate`; use that")
        case kind:
            raise GentoolError(
                f"{model}: the model is of kind {kind!r}, which this command cannot run; "
                "give --model one made by `gentool train seq2seq`, `lm` or `ngram`"
            )


def given(**settings: float | None) -> dict[str, Any]:
    """Those that are set, to overrule a model's own."""
    chosen = {name: value for name, value in settings.items() if value is not None}
    if chosen.get("min_length", 0) > chosen.get("max_length", math.inf):
        raise GentoolError("--min-length is above --max-length; lower it")
    return chosen


def planner_folder(model: Path | str) -> ModelFolder | None:
    """The folder, if it holds a planner. That is no writer: it runs a search for each sentence."""
    if not (Path(model) / CONFIG).is_file() or _is_transformers_folder(Path(model)):
        return None
    folder = open_model(model, None)
    return folder if folder.config["kind"] == "planner" else None


def pretrained_checkpoint(model: Path | str) -> "Checkpoint | None":
    """A hub model that writes text: by name, in a transformers folder, or fine-tuned here."""
    from gentool.pretrained.hub import open_checkpoint, stored_checkpoint

    path = Path(model)
    if model in SHORT_NAMES and not path.exists():
        return open_checkpoint(SHORT_NAMES[str(model)])
    if _is_hub_name(model) or _is_transformers_folder(path):
        return open_checkpoint(model)
    folder = open_model(path, None)
    is_tuned = folder.config["kind"] in ("seq2seq", "lm") and "pretrained" in folder.config
    return stored_checkpoint(folder) if is_tuned else None


def _is_hub_name(model: Path | str) -> bool:
    """Whether to ask the hub. The name of a mistyped or unfinished folder is not sent there."""
    path = Path(model)
    if isinstance(model, Path) or path.exists() or Path(f"{model}.partial").exists():
        return False
    return len(path.parts) == 2 == len(model.split("/")) and not path.parent.exists()


def _is_transformers_folder(path: Path) -> bool:
    try:
        return "model_type" in json.loads((path / CONFIG).read_bytes())
    except (OSError, ValueError, TypeError):
        return False  # `open_model` says what is wrong


def _refuse_expert(model: Path | str, expert: int | None) -> None:
    if expert is not None:
        raise GentoolError(f"{model}: the model has no experts; leave out --expert")
