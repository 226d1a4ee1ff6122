"""A Transformer language model, and its folder."""

from dataclasses import asdict
from pathlib import Path
from typing import Any, Self

from torch import Tensor, nn

from gentool.nn.softmax import target_log_probs
from gentool.nn.transformer import Decoder, Embedding, Shape
from gentool.nn.weights import from_arrays, to_arrays
from gentool.storage import ModelFolder, save_model
from gentool.text.pieces import Pieces
from gentool.training.sequences import PADDING, Batch, tokens_in

PIECES = "pieces.json"


class LanguageModel(nn.Module):
    def __init__(self, pieces: Pieces, shape: Shape, context: int) -> None:
        super().__init__()
        self.pieces, self.shape = pieces, shape
        self.context = context
        """The most tokens that it has read at once."""
        self.embedding = Embedding(len(pieces), shape.width)  # also the output layer
        self.decoder = Decoder(shape, cross=False)

    @classmethod
    def load(cls, folder: ModelFolder) -> Self:
        config = folder.config
        model = cls(Pieces(folder.document(PIECES)), Shape(**config["shape"]), config["context"])
        from_arrays(model, folder.arrays())
        return model

    def save(self, path: Path, training: dict[str, Any]) -> None:
        config = {
            "kind": "lm",
            "shape": asdict(self.shape),
            "context": self.context,
            "parameters": sum(weight.numel() for weight in self.parameters()),
            "training": training,
        }
        save_model(path, config, to_arrays(self), {PIECES: self.pieces.document})

    def forward(self, tokens: Tensor) -> Tensor:
        """[batch, length - 1]: the log-probability of each token after the first."""
        states, _ = self.decoder(self.embedding(tokens[:, :-1]), self.decoder.begin(len(tokens)))
        return target_log_probs(states, self.embedding.weight, tokens[:, 1:])[0]

    def loss(self, batch: Batch) -> Tensor:
        """For each token, and unsmoothed: a sampler would draw whatever smoothing gave away."""
        tokens = tokens_in(batch, "target")
        real = tokens[:, 1:] != PADDING
        return -(self(tokens.clamp(min=0)) * real).sum() / real.sum()
