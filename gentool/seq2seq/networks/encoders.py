"""From a batch of sources to the memory that a decoder attends to."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import torch
from torch import Tensor, nn
from torch.nn.functional import avg_pool1d

from gentool.nn.dropout import Dropout
from gentool.nn.transformer import Embedding, Encoder, Shape, positions, working_type
from gentool.seq2seq.settings import Architecture
from gentool.text.pieces import PAD, UNKNOWN

if TYPE_CHECKING:
    from gentool.seq2seq.networks.readout import Focus

Batch = dict[str, Tensor]


@dataclass
class Memory:
    states: Tensor  # [batch, source, width], of unit scale
    mask: Tensor  # [batch, source], False on padding
    tokens: Tensor | None = None  # [batch, source]: what copying each position would say
    places: Tensor | None = None  # [batch, source]: which positions, if some were left out


class SourceEncoder(nn.Module):
    watches = False
    """Whether `loss` needs a Transformer decoder's attention."""

    def forward(self, batch: Batch, embedding: Embedding) -> Memory:
        """`embedding` is the decoder's, for an encoder that shares it."""
        raise NotImplementedError

    def loss(self, batch: Batch, memory: Memory, focus: "Focus") -> Tensor | float:
        """A further loss in training, on the scale of one target token's."""
        return 0.0


class TokenEncoder(SourceEncoder):
    """With no `tokens` of its own, it shares the decoder's embedding."""

    def __init__(self, architecture: Architecture, tokens: int | None, fields: int = 0) -> None:
        super().__init__()
        self.embedding = Embedding(tokens, architecture.width) if tokens else None
        self.fields = Embedding(fields, architecture.width) if fields else None
        self.stack = make_stack(architecture)

    def forward(self, batch: Batch, embedding: Embedding) -> Memory:
        embedding = self.embedding or embedding
        source = batch["source"].long()  # [batch, source, the token and any hints]
        tokens, hints = source[..., 0], source[..., 1:]
        x = embedding(torch.where(tokens < embedding.num_embeddings, tokens, UNKNOWN))
        for hint in hints.unbind(2):
            x = torch.addcmul(x, embedding(hint), (hint != PAD)[..., None].to(x.dtype), value=0.5)
        if self.fields:
            x = x + self.fields(batch["fields"])
        mask = tokens != PAD
        return Memory(self.stack(x, mask), mask, tokens)


def make_stack(architecture: Architecture) -> nn.Module:
    """The architecture's way from vectors and their mask to a memory's states."""
    if architecture.arch == "transformer":
        return Encoder(shape_of(architecture, architecture.layers))
    if architecture.arch == "window":
        return Smoothing(architecture.width)
    return BothWays(architecture.width, architecture.layers)


def shape_of(architecture: Architecture, layers: int) -> Shape:
    return Shape(architecture.width, layers, architecture.heads, architecture.feed_forward)


class BothWays(nn.Module):
    """LSTMs in both directions. Each row is reversed in place, since packing is slow on a CPU."""

    def __init__(self, width: int, layers: int) -> None:
        super().__init__()
        self.lstms = nn.ModuleList(
            nn.LSTM(width, width // 2, batch_first=True) for _ in range(2 * layers)
        )
        self.dropout, self.norm = Dropout(), nn.LayerNorm(width)

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        places = torch.arange(mask.shape[1], device=mask.device)
        mirror = torch.where(mask, mask.sum(1, keepdim=True) - 1 - places, places)
        mirror = mirror + len(places) * torch.arange(len(mask), device=mask.device)[:, None]

        def reverse(x: Tensor) -> Tensor:
            return x.flatten(0, 1).index_select(0, mirror.flatten()).view_as(x)

        x = working_type(x)
        for onward, backward in zip(self.lstms[::2], self.lstms[1::2], strict=True):
            x = self.dropout(x)
            both = torch.cat([onward(x)[0], reverse(backward(reverse(x))[0])], 2)
            x = self.norm(both.to(x.dtype) + 0.1 * x)
        return x


class Smoothing(nn.Module):
    """The encoder of Rush, Chopra and Weston: each word, beside the mean of those around it."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.around = nn.Linear(width, width)
        self.dropout, self.norm = Dropout(), nn.LayerNorm(width)

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        x = self.dropout(working_type(x)) * mask[..., None]
        around = avg_pool1d(x.mT, kernel_size=5, stride=1, padding=2).mT
        return self.norm(x + self.around(around) + positions(x.shape[1], x))
