"""From a decoder's states to the next token: generated from the vocabulary, or copied."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import logsigmoid, pad

from gentool.nn.softmax import target_log_probs
from gentool.seq2seq.networks.encoders import Batch, Memory
from gentool.seq2seq.networks.pointer import Pointer
from gentool.seq2seq.settings import Architecture

_TINY = 1e-20


@dataclass
class Focus:
    """Where a model stands before it chooses a token: [batch, target, ...], or [rows, ...]."""

    states: Tensor  # [..., width]
    attention: Tensor | None = None  # [..., source]
    scores: Tensor | None = None  # [..., source]: the pointer's, of which attention is the softmax
    gate: Tensor | None = None  # [...]: the logit of p_gen


class Readout(nn.Module):
    """p(w) = p_gen × p_vocabulary(w) + (1 - p_gen) × the attention paid to w in the source."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        width = architecture.width
        attends = architecture.arch in ("attention", "window")
        points = attends or architecture.copy or architecture.coverage
        self.pointer = Pointer(architecture) if points else None
        self.mix = nn.Linear(2 * width, width) if points else None
        self.norm = nn.LayerNorm(width) if points else None
        self.gate = nn.Linear(2 * width, 1) if architecture.copy else None

    def focus(self, states: Tensor, context: Tensor, attention: Tensor, scores: Tensor) -> Focus:
        """Join the decoder's states with the `context` that the pointer read."""
        assert self.mix and self.norm
        both = torch.cat([states, context], -1)
        gate = self.gate(both)[..., 0].float() if self.gate else None
        return Focus(self.norm(self.mix(both)), attention, scores, gate)

    def log_probs(self, focus: Focus, logits: Tensor, source: Tensor | None) -> Tensor:
        """[..., tokens], and with copying a further token for each position of `source`."""
        if focus.gate is None:
            # In place, even in bf16: a likely token's score is near 0, where bf16 is finest.
            return torch.log_softmax(logits, -1, out=logits)
        assert focus.attention is not None and source is not None
        generating = focus.gate.sigmoid()[..., None]
        generated = logits.softmax(-1, dtype=torch.float32).mul_(generating)
        copied = focus.attention * (-focus.gate).sigmoid()[..., None]
        return pad(generated, (0, source.shape[-1])).scatter_add_(-1, source, copied).log_()

    def target_log_probs(
        self, focus: Focus, weight: Tensor, memory: Memory, batch: Batch
    ) -> tuple[Tensor, Tensor]:
        """As `nn.softmax.target_log_probs`, of the batch's targets: each [batch, target]."""
        targets = batch["target"].long()
        known = targets < len(weight)
        generated, mean = target_log_probs(focus.states, weight, targets * known)
        if focus.gate is None:
            return generated, mean
        assert focus.attention is not None and memory.tokens is not None
        copied = (focus.attention * (memory.tokens[:, None] == targets[..., None])).sum(2)
        ways = (
            torch.where(known, generated + logsigmoid(focus.gate), -math.inf),
            (copied + _TINY).log() + logsigmoid(-focus.gate),
        )
        return torch.logaddexp(*ways), mean
