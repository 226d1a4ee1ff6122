"""Liu and Lapata's extractor: a Transformer over each sentence, then one over the sentences."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from gentool.nn.transformer import Embedding, Encoder, Shape
from gentool.summarize.windows import LEVELS, ROW_CUES, TOKEN_CUES, Window

Pretrained = Callable[[list[list[int]]], Tensor]
"""Rows of token ids to [rows, longest row, width]."""


@dataclass(frozen=True)
class Size:
    width: int = 128
    heads: int = 4
    sentence_layers: int = 1
    document_layers: int = 2
    dropout: float = 0.1
    row_tokens: int = 120  # a longer sentence is read in several rows
    window_rows: int = 128  # a longer document is read in several windows

    def shape(self, layers: int) -> Shape:
        return Shape(self.width, layers, self.heads, 2 * self.width, self.dropout)


class Network(nn.Module):
    """`inputs` is the number of token ids or, with a `pretrained` encoder, that encoder's width."""

    def __init__(self, size: Size, inputs: int, pretrained: Pretrained | None = None) -> None:
        super().__init__()
        self.pretrained = pretrained
        self.words = nn.Linear(inputs, size.width) if pretrained else Embedding(inputs, size.width)
        self.token_cues = _Cues(TOKEN_CUES, size.width)
        self.sentence = Encoder(size.shape(size.sentence_layers))
        self.row_cues = _Cues(ROW_CUES, size.width)
        self.document = Encoder(size.shape(size.document_layers))
        self.output = nn.Linear(size.width, 2)

    def forward(self, batch: Window) -> Tensor:
        """Logits, [rows, 2]: that the oracle takes the row, and that a word of it is wanted."""
        rows = self._row_vectors(batch) + self.row_cues(self._tensor(batch["cues"]))
        places, mask = _padded(batch["sizes"].cumsum() - batch["sizes"], batch["sizes"])
        states = self.document(rows[self._tensor(places)], self._tensor(mask), ordered=False)
        return self.output(states).flatten(0, 1)[self._tensor(np.flatnonzero(mask))].float()

    def _row_vectors(self, batch: Window) -> Tensor:
        """The state of each row's first token, its CLS, [rows, width]."""
        lengths = batch["lengths"]
        starts, order = lengths.cumsum() - lengths, np.argsort(-lengths, kind="stable")
        vectors = []
        for group in _like_lengths(order, lengths, 65_536 if self.output.weight.is_cuda else 1536):
            places, mask = _padded(starts[group], lengths[group])
            tokens = batch["tokens"][places]  # [rows, longest, 1 + cues]
            given = self._tensor(tokens)
            if self.pretrained:
                rows = [
                    row[:n] for row, n in zip(tokens[..., 0].tolist(), lengths[group], strict=True)
                ]
                words = self.words(self.pretrained(rows))
            else:
                words = self.words(given[..., 0])
            states = self.sentence(words + self.token_cues(given[..., 1:]), self._tensor(mask))
            vectors.append(states[:, 0])
        return torch.cat(vectors)[self._tensor(np.argsort(order))]

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self.output.weight.device, non_blocking=True)


class _Cues(nn.Module):
    """[..., cues] of levels to [..., width]. Neighbouring levels share most of their weights."""

    def __init__(self, cues: int, width: int) -> None:
        super().__init__()
        self.steps = nn.Parameter(torch.randn(cues * LEVELS, width) * 0.2)

    def forward(self, levels: Tensor) -> Tensor:
        reached = levels[..., None] > torch.arange(LEVELS, device=levels.device)
        return reached.flatten(-2).float() @ self.steps


def _padded(starts: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Indices that lay runs of a flat array out as [runs, longest], and which of them are real."""
    steps = np.arange(lengths.max())
    mask = steps < lengths[:, None]
    return starts[:, None] + steps * mask, mask


def _like_lengths(order: np.ndarray, lengths: np.ndarray, tokens: int) -> Iterator[np.ndarray]:
    """`order`, longest first, in groups of about `tokens` with their padding."""
    while len(order):
        size = max(1, tokens // lengths[order[0]])
        yield order[:size]
        order = order[size:]
