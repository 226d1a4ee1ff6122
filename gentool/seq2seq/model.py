"""A seq2seq model in its folder, and as a writer for the search."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

import torch

from gentool.nn.device import default_device, inference_dtype
from gentool.nn.packed import PackedLinear, pack_linears
from gentool.nn.padding import collate
from gentool.nn.weights import from_arrays, to_arrays
from gentool.records import GentoolError, Record
from gentool.search.beam import Stepper
from gentool.search.writer import Decoding, Reading, Search
from gentool.seq2seq.codecs.codec import Codec, Source
from gentool.seq2seq.codecs.kinds import codec_class
from gentool.seq2seq.networks.network import Network
from gentool.seq2seq.settings import Architecture, SourceKind
from gentool.seq2seq.stepper import NetworkStepper
from gentool.storage import ModelFolder, save_model

CODEC = "codec.json"
CPU_BATCH_TOKENS, GPU_BATCH_TOKENS = 30_000, 600_000


@dataclass
class Seq2Seq:
    source: SourceKind
    codec: Codec[Any]
    network: Network

    @classmethod
    def new(cls, source: SourceKind, codec: Codec[Any], architecture: Architecture) -> Self:
        parts = codec.make_encoder(architecture), codec.make_readout(architecture)
        return cls(source, codec, Network(architecture, codec.tokens, *parts))

    @classmethod
    def load(cls, folder: ModelFolder) -> Self:
        source = folder.config["source"]
        codec = codec_class(source)(folder.document(CODEC))
        model = cls.new(source, codec, Architecture(**folder.config["architecture"]))
        from_arrays(model.network, folder.arrays())
        return model

    def save(self, path: Path, expert: int, training: dict[str, Any]) -> None:
        config = {
            "kind": "seq2seq",
            "source": self.source,
            "architecture": asdict(self.network.architecture),
            "parameters": sum(weight.numel() for weight in self.network.parameters()),
            "decoding": asdict(self.codec.decoding),
            "expert": expert,
            "training": training,
        }
        save_model(path, config, to_arrays(self.network), {CODEC: self.codec.document})


class Seq2SeqWriter:
    """A `Writer`, on weights that are cast and packed for inference. Experts count from 1."""

    def __init__(self, folder: ModelFolder, expert: int | None = None) -> None:
        model = Seq2Seq.load(folder)
        experts = model.network.architecture.experts
        if expert is not None and not 1 <= expert <= experts:
            raise GentoolError(
                f"{folder.path}: the model has no expert {expert}; "
                + (f"give --expert 1 to {experts}" if experts > 1 else "train it with --experts")
            )
        self.device, self.codec = default_device(), model.codec
        dtype = inference_dtype(self.device)
        self.network = model.network.to(self.device, dtype).eval().requires_grad_(False)
        pack_linears(self.network, dtype)
        self.output = PackedLinear(self.network.embedding.weight)
        self.expert = torch.tensor((expert or folder.config["expert"]) - 1, device=self.device)
        self.decoding = Decoding(**folder.config["decoding"])
        self.vocabulary = hashlib.sha256(json.dumps(self.codec.vocabulary()).encode()).hexdigest()
        self.batch_tokens = GPU_BATCH_TOKENS if self.device.type == "cuda" else CPU_BATCH_TOKENS
        self.longest, self.encode = self.codec.longest, self.codec.encode
        self.decode = self.codec.decode

    def read(self, record: Record, whole: bool) -> Reading[Source]:
        return self.codec.read(record, whole)

    def size(self, source: Source) -> int:
        return source.size

    def begin(self, sources: Sequence[Source], search: Search) -> tuple[Stepper[Any], Any]:
        attends = self.network.architecture.arch != "rnn" or self.network.readout.pointer
        if search.covered and not attends:
            raise GentoolError("the model has no attention; leave out --coverage-penalty")
        memory = self.network.remember(collate([each.arrays for each in sources], self.device))
        stepper = NetworkStepper(self.network, self.output, self.expert)
        state = stepper.first_state(memory, search.covered)
        return self.codec.constrain(stepper, state, sources, search)
