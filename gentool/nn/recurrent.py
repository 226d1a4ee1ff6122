"""An LSTM that was trained on whole sequences, run one step at a time."""

import torch
from torch import Tensor, nn


def lstm_step(lstm: nn.LSTM, inputs: Tensor, hidden: Tensor, cell: Tensor) -> tuple[Tensor, Tensor]:
    """The new hidden and cell states. Calling the module repacks its weights at every step."""
    (weights,) = lstm.all_weights
    return torch.lstm_cell(inputs, (hidden, cell), *weights)
