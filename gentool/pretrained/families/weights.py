"""A checkpoint's weights, as layers."""

from collections.abc import Mapping
from functools import partial

import torch
import torch.nn.functional as F
from torch import Tensor

from gentool.nn.packed import Activation, PackedLinear
from gentool.pretrained.network import Layer

ACTIVATIONS: dict[str, Activation] = {
    "relu": "relu",
    "gelu": "gelu",
    "gelu_new": "gelu_tanh",
    "silu": "silu",
    "swish": "silu",
}


class Weights:
    def __init__(
        self, tensors: Mapping[str, Tensor], device: torch.device, dtype: torch.dtype
    ) -> None:
        self.tensors = {
            name.removeprefix("model.").removeprefix("transformer."): tensor
            for name, tensor in tensors.items()
        }
        self.device, self.dtype = device, dtype

    def __getitem__(self, name: str) -> Tensor:
        return self.tensors[name].to(self.device, torch.float32)

    def first(self, *names: str) -> Tensor:
        """A tied weight is saved under any one of its names."""
        return self[next((name for name in names if name in self.tensors), names[0])]

    def linear(
        self, weight: Tensor, bias: Tensor | None = None, activation: Activation = "none"
    ) -> Layer:
        # The bare method, since calling a module costs as much as a small product.
        return PackedLinear(weight.to(self.dtype), bias, activation).forward

    def logits(self, weight: Tensor, bias: Tensor | None = None) -> Layer:
        """Centred, which changes no probability: bf16 rounds GPT-2's logits of -100 to halves."""
        return self.linear(weight - weight.mean(0), bias)

    def layer_norm(self, name: str, epsilon: float) -> Layer:
        weight, bias = self[f"{name}.weight"], self[f"{name}.bias"]
        return partial(
            F.layer_norm, normalized_shape=weight.shape, weight=weight, bias=bias, eps=epsilon
        )
