"""The parts of a template model, and its folder."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from torch import nn

from gentool.facts.flat.reader import FlatReader
from gentool.nn.device import default_device
from gentool.nn.weights import load_arrays, to_arrays
from gentool.records import Record
from gentool.storage import ModelFolder, open_model, save_model
from gentool.templates.catalogue import TEMPLATES
from gentool.templates.networks.hsmm import Hsmm, Size
from gentool.templates.networks.planner import Planner
from gentool.templates.vocabulary import Vocabulary

READER = "reader"
VOCABULARY = "vocabulary.json"


class TemplateModel(nn.Module):
    """p(text | table) = planner's p(plan | table) * the HSMM's p(text | plan)."""

    def __init__(self, vocabulary: Vocabulary, size: Size, reader: FlatReader | None) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        self.reader = reader  # a model of tables of cells has none
        self.hsmm = Hsmm(vocabulary, size)
        self.planner = Planner(len(vocabulary.meanings), max(size.hidden // 2, 1), size.dropout)

    @property
    def device(self) -> torch.device:
        return self.hsmm.length.device

    @classmethod
    def load(cls, folder: ModelFolder) -> "TemplateModel":
        has_reader = folder.config["tables"] == "flat"
        reader = FlatReader.load(open_model(folder.path / READER, "facts")) if has_reader else None
        vocabulary = Vocabulary.from_json(folder.document(VOCABULARY))
        model = cls(vocabulary, Size(**folder.config["size"]), reader)
        load_arrays(model, folder.arrays(), default_device())
        return model

    def save(self, path: Path, templates: list[Record], training: dict[str, Any]) -> None:
        if self.reader:
            self.reader.save(path / READER, training.pop("reader"))
        config = {
            "kind": "hsmm",
            "tables": "flat" if self.reader else "cells",
            "fields": self.vocabulary.sayable_fields(),
            "size": asdict(self.hsmm.size),
            "parameters": sum(parameter.numel() for parameter in self.parameters()),
            "training": training,
        }
        arrays = to_arrays(self)
        documents: dict[str, Any] = {VOCABULARY: asdict(self.vocabulary)}
        # The templates name the model, which has its fingerprint only once it is saved.
        stamp = {"fingerprint": save_model(path, config, arrays, documents).fingerprint}
        save_model(path, config, arrays, documents | {TEMPLATES: [t | stamp for t in templates]})
