"""The decoders. Each has the three methods of the Transformer's: `begin`, `forward` and `step`."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from gentool.nn.dropout import Dropout
from gentool.nn.transformer import Decoder, working_type
from gentool.seq2seq.networks.encoders import shape_of
from gentool.seq2seq.settings import Architecture


@dataclass
class Rows:
    """A cache in which each hypothesis has its own tensors, [rows, ...]."""

    tensors: list[Tensor]

    def select(self, rows: Tensor) -> "Rows":
        return Rows([tensor.index_select(0, rows) for tensor in self.tensors])


class Recurrent(nn.Module):
    """An LSTM. The encoder's last state starts it, and is the context at every step."""

    def __init__(self, width: int, layers: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(width, width, layers, batch_first=True)
        self.start, self.context = nn.Linear(width, layers * width), nn.Linear(width, width)
        self.dropout, self.norm = Dropout(), nn.LayerNorm(width)

    def begin(self, inputs: int, memory: Tensor, mask: Tensor) -> Rows:
        # The halves of a state come from the two directions, which end at opposite ends.
        half = memory.shape[2] // 2
        last = memory[torch.arange(inputs, device=mask.device), mask.sum(1) - 1]
        summary = torch.cat([last[:, :half], memory[:, 0, half:]], 1)
        cell = self.start(summary).unflatten(1, (self.lstm.num_layers, -1))
        return Rows([self.context(summary), cell.tanh(), cell])

    def forward(self, x: Tensor, cache: Rows, watch: bool = False) -> tuple[Tensor, None]:
        context, *state = cache.tensors
        x = self.dropout(working_type(x)) + context[:, None]
        states, state = self.lstm(x, [each.transpose(0, 1).contiguous() for each in state])
        cache.tensors[1:] = (each.transpose(0, 1) for each in state)
        return self.dropout(self.norm(states.to(x.dtype))), None

    def step(self, x: Tensor, cache: Rows, watch: bool = False) -> tuple[Tensor, None]:
        return self(x[:, None], cache)[0][:, 0], None


class Window(nn.Module):
    """A feed-forward network over the last few tokens."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.size, width = architecture.window, architecture.width
        self.layers = nn.Sequential(
            nn.Linear(self.size * width, architecture.feed_forward),
            nn.ReLU(),
            Dropout(),
            nn.Linear(architecture.feed_forward, width),
            nn.LayerNorm(width),
        )
        self.dropout = Dropout()

    def begin(self, inputs: int, memory: Tensor, mask: Tensor) -> Rows:
        return Rows([memory.new_zeros(inputs, self.size, memory.shape[2])])

    def forward(self, x: Tensor, cache: Rows, watch: bool = False) -> tuple[Tensor, None]:
        x = pad(self.dropout(working_type(x)), (0, 0, self.size - 1, 0))
        return self.layers(x.unfold(1, self.size, 1).mT.flatten(2)), None

    def step(self, x: Tensor, cache: Rows, watch: bool = False) -> tuple[Tensor, None]:
        cache.tensors = [torch.cat([cache.tensors[0][:, 1:], x[:, None]], 1)]
        return self.layers(cache.tensors[0].flatten(1)), None


def make_decoder(architecture: Architecture) -> Decoder | Recurrent | Window:
    if architecture.arch == "transformer":
        return Decoder(shape_of(architecture, architecture.decoder_layers))
    if architecture.arch == "window":
        return Window(architecture)
    return Recurrent(architecture.width, architecture.decoder_layers)
