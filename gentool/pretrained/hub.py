"""A pretrained model's files: from the hub, from a folder, or kept inside a gentool model.

Only safetensors weights are read, and no code of the model's authors runs. transformers takes
seconds to import, so only `Checkpoint.model` does that.
"""

import hashlib
import json
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

import safetensors.torch
import torch
from torch import Tensor, nn

from gentool.records import GentoolError
from gentool.records.files import Source
from gentool.storage import ModelFolder
from gentool.storage.folder import WEIGHTS

if TYPE_CHECKING:
    from tokenizers import Encoding, Tokenizer

_FILES = [
    "config.json",
    "generation_config.json",
    "model*.safetensors",
    "tokenizer.json",
    "tokenizer_config.json",
    "vocab.*",
    "merges.txt",
]
_SETTINGS, _TOKENIZER = "pretrained.json", "tokenizer.json"
_LOOSE = [" .", " ?", " !", " ,", " ' ", " n't", " 'm", " 's", " 've", " 're"]


@dataclass(frozen=True)
class Checkpoint:
    name: str
    config: dict[str, Any]  # the model's config.json
    generation: dict[str, Any]  # its generation_config.json, if any
    tokenizer: "Tokenizer"  # neither pads nor truncates
    weight_files: list[Path]

    @property
    def has_encoder(self) -> bool:
        return bool(self.config.get("is_encoder_decoder"))

    @property
    def fingerprint(self) -> str:
        digests = []
        for path in self.weight_files:
            with path.open("rb") as file:
                digests.append(hashlib.file_digest(file, "sha256").hexdigest()[:16])
        return "".join(digests)

    def tokenize(self, text: str) -> "Encoding":
        """A model's input. A lone surrogate, which the tokenizer refuses, becomes "?"."""
        self.tokenizer.encode_special_tokens = False
        return self.tokenizer.encode(text.encode(errors="replace").decode())

    def output_tokens(self, text: str) -> list[int]:
        """The text alone. Even "</s>" is spelled out, since its token would end the output."""
        self.tokenizer.encode_special_tokens = True
        whole = text.encode(errors="replace").decode()
        return list(self.tokenizer.encode(whole, add_special_tokens=False).ids)

    def weights(self) -> dict[str, Tensor]:
        try:
            parts = [safetensors.torch.load_file(file) for file in self.weight_files]
        except safetensors.SafetensorError as error:
            raise GentoolError(
                f"{self.weight_files[0].parent}: the weights are damaged; fetch them again"
            ) from error
        return {name: weight for part in parts for name, weight in part.items()}

    def model(self, auto_class: str, *, new_head: bool = False, **options: Any) -> Any:
        """The transformers model in fp32, as `auto_class` (such as "AutoModel") would choose it.

        Weights that the checkpoint lacks are an error, unless a `new_head` is to be trained.
        """
        transformers = _quiet_transformers()
        try:
            config = transformers.CONFIG_MAPPING[self.config["model_type"]].from_dict(self.config)
            architecture = getattr(transformers, auto_class)._model_mapping[type(config)]
        except KeyError:
            raise GentoolError(
                f"{self.name}: a {self.config['model_type']} model cannot do this task; "
                "choose another model"
            ) from None
        model, report = architecture.from_pretrained(
            None,
            config=config,
            state_dict=self.weights(),
            dtype=torch.float32,
            output_loading_info=True,
            **options,
        )
        if report["missing_keys"] and not new_head:
            raise GentoolError(
                f"{self.name}: not trained for this task (it has no "
                f"{min(report['missing_keys'])}); choose another model"
            )
        return model

    def writing_model(self) -> Any:
        return self.model("AutoModelForSeq2SeqLM" if self.has_encoder else "AutoModelForCausalLM")

    def documents(self) -> dict[str, Any]:
        """What `save_model` keeps beside the weights, for `stored_checkpoint` to read."""
        return {
            _SETTINGS: {"name": self.name, "config": self.config, "generation": self.generation},
            _TOKENIZER: json.loads(self.tokenizer.to_str()),
        }


def open_checkpoint(name: Source) -> Checkpoint:
    """A folder that transformers saved, or else a hub model, downloaded on its first use."""
    _require_extra(name)
    folder = Path(name) if Path(name).is_dir() else _snapshot(str(name))
    if not (files := sorted(folder.glob("model*.safetensors"))):
        raise GentoolError(
            f"{name}: no model.safetensors, and pickled weights are never loaded; "
            "save the model with transformers' `save_pretrained` and give that folder"
        )
    config, generation = (
        _read(folder / f"{file}.json") for file in ("config", "generation_config")
    )
    if "model_type" not in config:
        raise GentoolError(f"{name}: no config.json with a model_type; choose a transformers model")
    return Checkpoint(str(name), config, generation, _tokenizer(folder), files)


def stored_checkpoint(folder: ModelFolder) -> Checkpoint:
    """The fine-tuned model inside a gentool model folder. It needs no network."""
    _require_extra(folder.path)
    return Checkpoint(
        **folder.document(_SETTINGS),
        tokenizer=_tokenizer(folder.path),
        weight_files=[folder.path / WEIGHTS],
    )


def distinct_arrays(model: nn.Module) -> dict[str, Any]:
    """A model's weights for `save_model`. Tied ones appear once, under their first name."""
    first: dict[int, tuple[str, Tensor]] = {}
    for name, weight in model.state_dict().items():
        first.setdefault(weight.data_ptr(), (name, weight))
    return {name: weight.cpu().numpy() for name, weight in first.values()}


def _require_extra(name: Source) -> None:
    if find_spec("transformers") is None:
        raise GentoolError(
            f"{name}: pretrained models need an extra; run `pip install 'gentool[pretrained]'`"
        )


def _snapshot(name: str) -> Path:
    """The cached copy if it is whole, so that the hub is asked only once."""
    import httpx2
    from huggingface_hub import errors, snapshot_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    try:
        cached = Path(snapshot_download(name, allow_patterns=_FILES, local_files_only=True))
        if any(cached.glob("model*.safetensors")):
            return cached
    except errors.HFValidationError:
        raise GentoolError(
            f"{name}: no such folder; give a model folder, or a hub name such as OWNER/MODEL"
        ) from None
    except OSError:
        pass
    try:
        with disable_progress_bars():
            return Path(snapshot_download(name, allow_patterns=_FILES))
    except errors.RepositoryNotFoundError as error:
        raise GentoolError(
            f"{name}: no such folder, and no such model open to you on the hub; "
            "check the name, or run `hf auth login`"
        ) from error
    except (OSError, httpx2.HTTPError) as error:
        raise GentoolError(
            f"{name}: no such folder or cached model, and the hub did not supply it; where there "
            f"is a network, run `hf download {name} --local-dir DIR` and give DIR instead"
        ) from error


def _tokenizer(folder: Path) -> "Tokenizer":
    from tokenizers import Tokenizer, decoders, models

    try:
        if (folder / _TOKENIZER).is_file():
            tokenizer = Tokenizer.from_file(str(folder / _TOKENIZER))
        else:
            tokenizer = (
                _quiet_transformers()
                .AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
                ._tokenizer
            )
    except Exception as error:  # tokenizers raises nothing narrower
        raise GentoolError(
            f"{folder}: no readable tokenizer.json; save the model's tokenizer there"
        ) from error
    tokenizer.no_truncation()
    tokenizer.no_padding()
    closes = _read(folder / "tokenizer_config.json").get("clean_up_tokenization_spaces")
    if closes and tokenizer.decoder and not isinstance(tokenizer.model, models.BPE):
        closing = [decoders.Replace(loose, loose.strip()) for loose in _LOOSE]
        tokenizer.decoder = decoders.Sequence([tokenizer.decoder, decoders.Fuse(), *closing])
    return tokenizer


def _quiet_transformers() -> ModuleType:
    transformers = import_module("transformers")
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return transformers


def _read(file: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(file.read_bytes())) if file.is_file() else {}
    except ValueError as error:
        raise GentoolError(f"{file}: not valid JSON; fetch the model again") from error
