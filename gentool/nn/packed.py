"""A linear layer for inference, its weight laid out once for the processor."""

from collections.abc import Callable
from typing import Literal

import torch
import torch.nn.functional as F
from torch import Tensor, nn

Activation = Literal["none", "relu", "gelu", "gelu_tanh", "silu"]

# Each as oneDNN fuses it into the product, and as a function.
_ACTIVATIONS: dict[str, tuple[tuple[str, list[float], str], Callable[[Tensor], Tensor]]] = {
    "none": (("none", [], ""), lambda x: x),
    "relu": (("relu", [], ""), F.relu),
    "gelu": (("gelu", [], "none"), F.gelu),
    "gelu_tanh": (("gelu", [], "tanh"), lambda x: F.gelu(x, approximate="tanh")),
    "silu": (("swish", [], ""), F.silu),
}
_USUAL_ROWS = 256


class PackedLinear(nn.Module):
    """`activation(x @ weight.T + bias)`, computed and returned in the weight's dtype.

    On a CPU this is up to three times as fast as `nn.Linear`, which lays its weight out anew at
    every call. It stays on the weight's device, and has no gradient and no state to save.
    """

    def __init__(
        self, weight: Tensor, bias: Tensor | None = None, activation: Activation = "none"
    ) -> None:
        super().__init__()
        self.fused, self.activate = _ACTIVATIONS[activation]
        self.weight = weight.detach().contiguous()  # [outputs, inputs]
        self.bias = None if bias is None else bias.detach().to(weight)
        if weight.is_cpu and _can_pack(weight.dtype):
            self.weight = torch.ops.mkldnn._reorder_linear_weight(self.weight, _USUAL_ROWS)

    def forward(self, x: Tensor) -> Tensor:
        x = x.to(self.weight.dtype)
        if self.weight.is_mkldnn:
            return torch.ops.mkldnn._linear_pointwise.default(
                x, self.weight, self.bias, *self.fused
            )
        return self.activate(F.linear(x, self.weight, self.bias))


def _can_pack(dtype: torch.dtype) -> bool:
    """Some builds of torch lack oneDNN, and on an AVX2 processor it refuses bf16."""
    if not torch.backends.mkldnn.is_available():
        return False
    return dtype == torch.float32 or bool(torch.ops.mkldnn._is_mkldnn_bf16_supported())


def pack_linears(model: nn.Module, dtype: torch.dtype) -> None:
    """Replace each `nn.Linear` of a model that is on its device and will not train again."""
    for parent in list(model.modules()):
        for name, child in parent.named_children():
            if type(child) is nn.Linear:
                setattr(parent, name, PackedLinear(child.weight.to(dtype), child.bias))
