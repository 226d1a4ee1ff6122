"""The encoder for tables of cells, and two ways of copying from them."""

from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import Tensor, nn
from torch.nn.functional import logsigmoid

from gentool.nn.cells import CellEmbedding, Reconstruction, nearest_cell_loss, total_variation
from gentool.nn.softmax import target_log_probs
from gentool.nn.transformer import Embedding
from gentool.seq2seq.networks.encoders import Batch, Memory, SourceEncoder
from gentool.seq2seq.networks.readout import Focus, Readout
from gentool.seq2seq.settings import Architecture
from gentool.text.pieces import END, PAD

ROW = 3
"""A batch's `cells`, [batch, source, 4], hold ids of the entity, field and value, then the row."""


class CellEncoder(SourceEncoder):
    """Each cell on its own. The END at either side stands for the whole table."""

    def __init__(
        self, sizes: Sequence[int], width: int, reconstruction: Reconstruction | None, varied: bool
    ) -> None:
        super().__init__()
        self.cells = CellEmbedding(sizes, width)
        self.whole, self.norm = nn.Linear(width, width), nn.LayerNorm(width)
        self.reconstruction, self.varied = reconstruction, varied

    def forward(self, batch: Batch, embedding: Embedding) -> Memory:
        tokens = batch["source"][..., 0].long()
        mask = tokens != PAD
        cells = self.cells(batch["cells"].long()) * mask[..., None]
        whole = self.whole(cells.sum(1) / mask.sum(1, keepdim=True))
        states = torch.where((tokens == END)[..., None], whole[:, None], cells)
        return Memory(self.norm(states), mask, tokens)

    def loss(self, batch: Batch, memory: Memory, focus: Focus) -> Tensor | float:
        if not self.reconstruction:
            return 0.0
        real, cells = batch["target"] != PAD, batch["cells"][..., :ROW].long()
        guesses, blocks = self.reconstruction(focus.states, real)
        losses = nearest_cell_loss(guesses, cells, memory.mask & (memory.tokens != END))
        if self.varied:
            losses = losses - self.reconstruction.guesses * total_variation(guesses)
        return (losses * blocks).sum() / real.sum()


class JointReadout(Readout):
    """One softmax over words and cells: p_gen is simply the words' share of it."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__(architecture)
        self.gate = None

    def log_probs(self, focus: Focus, logits: Tensor, source: Tensor | None) -> Tensor:
        return super().log_probs(_gated(focus, logits), logits, source)

    def target_log_probs(
        self, focus: Focus, weight: Tensor, memory: Memory, batch: Batch
    ) -> tuple[Tensor, Tensor]:
        return super().target_log_probs(
            _gated(focus, focus.states @ weight.T), weight, memory, batch
        )


class ConditionalReadout(Readout):
    """The switch is taught: copy just where a word is a cell of an entity in its sentence."""

    def target_log_probs(
        self, focus: Focus, weight: Tensor, memory: Memory, batch: Batch
    ) -> tuple[Tensor, Tensor]:
        if not self.training:
            return super().target_log_probs(focus, weight, memory, batch)
        assert focus.gate is not None and focus.attention is not None and memory.tokens is not None
        targets = batch["target"].long()
        known = targets < len(weight)
        holds = memory.tokens[:, None] == targets[..., None]  # [batch, target, source]
        named = batch["named"].take_along_dim(batch["cells"][:, None, :, ROW].long(), 2)
        sources = holds & named
        # A word outside the vocabulary can only be copied, whoever's it is.
        sources |= holds & ~(known | sources.any(2))[..., None]
        generated, mean = target_log_probs(focus.states, weight, targets * known)
        copied = ((focus.attention * sources).sum(2) + 1e-20).log()
        ways = copied + logsigmoid(-focus.gate), generated + logsigmoid(focus.gate)
        return torch.where(sources.any(2), *ways), mean


def _gated(focus: Focus, logits: Tensor) -> Focus:
    assert focus.scores is not None
    return replace(focus, gate=logits.float().logsumexp(-1) - focus.scores.logsumexp(-1))
