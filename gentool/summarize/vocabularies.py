"""How the network reads words: pieces learned from scratch, or a pretrained encoder's vectors."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor

from gentool.nn.device import inference_dtype
from gentool.pretrained.encoder import FrozenEncoder, Row, Tokenizer
from gentool.pretrained.hub import Checkpoint
from gentool.summarize.network import Network, Size
from gentool.text.pieces import START, Pieces

PIECES = "pieces.json"
MOST_PIECES = 8000


class Learned:
    """Case is dropped, so that a model trained on lower-cased text reads any."""

    name = None

    def __init__(self, pieces: Pieces) -> None:
        self.pieces = pieces

    @classmethod
    def learn(cls, sentences: Iterable[str]) -> Self:
        return cls(Pieces.learn(map(_plain, sentences), MOST_PIECES))

    def rows(self, sentences: Sequence[str], most: int) -> list[list[list[int]]]:
        """For each sentence, rows of a CLS token and at most `most` of its own."""
        encoded = (self.pieces.encode(_plain(sentence)) for sentence in sentences)
        return [[[START, *part] for part in _parts(ids, most)] for ids in encoded]

    def network(self, size: Size) -> Network:
        return Network(size, len(self.pieces))

    def files(self) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
        """The arrays and documents to keep in the model folder."""
        return {}, {PIECES: self.pieces.document}


class Borrowed:
    """The encoder's weights stay as they are."""

    def __init__(self, checkpoint: Checkpoint, device: torch.device) -> None:
        self.checkpoint, self.name = checkpoint, checkpoint.name
        self.tokenizer = Tokenizer(checkpoint)
        self.encoder = FrozenEncoder(checkpoint, device, inference_dtype(device))

    def rows(self, sentences: Sequence[str], most: int) -> list[list[list[int]]]:
        most = min(most, self.tokenizer.max_tokens - len(self.tokenizer.row([]).ids))
        return [
            [self.tokenizer.row(part).ids for part in _parts(pieces.ids, most)]
            for pieces in self.tokenizer(sentences)
        ]

    def network(self, size: Size) -> Network:
        width = self._encode([self.tokenizer.row([]).ids]).shape[-1]
        return Network(size, width, self._encode)

    def files(self) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
        arrays = {
            name: (weight.float() if weight.dtype == torch.bfloat16 else weight).numpy()
            for name, weight in self.checkpoint.weights().items()
        }
        return arrays, self.checkpoint.documents()

    def _encode(self, rows: list[list[int]]) -> Tensor:
        return self.encoder([Row(ids, [0] * len(ids), 1) for ids in rows])


Vocabulary = Learned | Borrowed


def _plain(sentence: str) -> str:
    return " ".join(sentence.lower().split())


def _parts(ids: list[int], most: int) -> list[list[int]]:
    return [ids[start : start + most] for start in range(0, max(len(ids), 1), most)]
