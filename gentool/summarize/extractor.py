"""The trained Transformer as a scorer of sentences, and as a model folder."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch

from gentool.nn.device import default_device
from gentool.nn.weights import load_arrays, to_arrays
from gentool.pretrained.hub import stored_checkpoint
from gentool.storage import ModelFolder, save_model
from gentool.summarize.document import Document
from gentool.summarize.heuristics import relative
from gentool.summarize.network import Network, Size
from gentool.summarize.vocabularies import PIECES, Borrowed, Learned, Vocabulary
from gentool.summarize.windows import Window, windows
from gentool.text.pieces import Pieces

# The oracle's choices alone favour long sentences, which cost a summary its precision.
CHOICE_POWER = 0.3
_OWN = "extractor."  # sets the network's arrays apart from a pretrained encoder's


@dataclass(frozen=True)
class Extractor:
    size: Size
    vocabulary: Vocabulary
    network: Network

    def windows(self, document: Document) -> Iterator[Window]:
        rows = self.vocabulary.rows(document.sentences, self.size.row_tokens)
        return windows(document, rows, self.size.window_rows)

    @torch.inference_mode()
    def __call__(self, document: Document) -> list[float]:
        """A document is read by itself, so its scores never depend on its neighbours."""
        scores = np.zeros(len(document))
        for window in self.windows(document):
            chosen, wanted = self.network(window).sigmoid().cpu().numpy().T
            np.maximum.at(scores, window["sentences"], chosen**CHOICE_POWER * wanted)
        return relative(scores.tolist())

    def save(self, path: Path, record: dict[str, Any]) -> None:
        config = {
            "kind": "extractor",
            "arch": "transformer",
            "pretrained": self.vocabulary.name,
            "size": asdict(self.size),
            "training": record,
        }
        arrays, documents = self.vocabulary.files()
        own = {_OWN + name: array for name, array in to_arrays(self.network).items()}
        save_model(path, config, arrays | own, documents)

    @classmethod
    def load(cls, folder: ModelFolder) -> Self:
        size, device = Size(**folder.config["size"]), default_device()
        vocabulary = (
            Borrowed(stored_checkpoint(folder), device)
            if folder.config["pretrained"]
            else Learned(Pieces(folder.document(PIECES)))
        )
        network, arrays = vocabulary.network(size), folder.arrays()
        load_arrays(network, {name: arrays[_OWN + name] for name in network.state_dict()}, device)
        return cls(size, vocabulary, network)
