"""AdamW, with Muon's orthogonal updates for a model's hidden matrices if it asks for them."""

import math
from collections import defaultdict
from collections.abc import Iterable

import torch
from torch import Tensor, nn
from torch.optim import Optimizer

from gentool.nn.device import has_fast_bf16

MOMENTUM = 0.95
MIN_SIDE = 16  # a thinner matrix is an output layer or a gate, and suits AdamW


def make_optimizers(model: nn.Module, weight_decay: float, muon: bool) -> list[Optimizer]:
    """Together they cover every parameter that is not frozen."""
    matrices = set(_hidden_matrices(model)) if muon else set()
    trained = [parameter for parameter in model.parameters() if parameter.requires_grad]
    rest = [parameter for parameter in trained if parameter not in matrices]
    optimizers: list[Optimizer] = [torch.optim.AdamW(rest, weight_decay=weight_decay, fused=True)]
    if len(rest) < len(trained):
        optimizers.append(Muon((each for each in trained if each in matrices), weight_decay))
    return optimizers


def _hidden_matrices(model: nn.Module) -> Iterable[Tensor]:
    embeddings = {each.weight for each in model.modules() if isinstance(each, nn.Embedding)}
    for module in model.modules():
        if isinstance(module, nn.Linear | nn.RNNBase | nn.Conv1d | nn.Conv2d):
            for weight in module.parameters(recurse=False):
                is_wide = weight.dim() > 1 and min(weight.flatten(1).shape) >= MIN_SIDE
                if is_wide and weight not in embeddings:
                    yield weight


class Muon(Optimizer):
    """Unlike torch's, it takes matrices of one shape together, and uses bf16 only if native."""

    def __init__(self, matrices: Iterable[Tensor], weight_decay: float) -> None:
        super().__init__(list(matrices), {"lr": 0.0, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        alike: dict[torch.Size, list[Tensor]] = defaultdict(list)
        for weight in group["params"]:
            if weight.grad is not None:
                alike[weight.shape].append(weight)
                if not self.state[weight]:
                    self.state[weight]["momentum"] = torch.zeros_like(weight)
        for weights in alike.values():
            gradients = [weight.grad for weight in weights if weight.grad is not None]
            momenta = [self.state[weight]["momentum"] for weight in weights]
            torch._foreach_lerp_(momenta, gradients, 1 - MOMENTUM)
            torch._foreach_lerp_(gradients, momenta, MOMENTUM)  # Nesterov's look-ahead
            updates = orthogonalise(torch.stack(gradients).flatten(2))
            # At this scale an update is as large as AdamW's, so one learning rate serves both.
            scale = 0.2 * math.sqrt(max(updates.shape[1:]))
            updates = updates.float().reshape(-1, *weights[0].shape)
            torch._foreach_mul_(weights, 1 - group["lr"] * group["weight_decay"])
            torch._foreach_add_(weights, updates.unbind(), alpha=-group["lr"] * scale)


def orthogonalise(matrices: Tensor) -> Tensor:
    """[count, rows, columns], each with its singular values brought near 1 by Newton-Schulz."""
    if has_fast_bf16(matrices.device):
        matrices = matrices.bfloat16()
    tall = matrices.shape[1] > matrices.shape[2]
    x = matrices / (torch.linalg.matrix_norm(matrices, keepdim=True) + 1e-7)
    for _ in range(5):
        gram = x.mT @ x if tall else x @ x.mT
        factor = torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        factor.diagonal(dim1=1, dim2=2).add_(3.4445)
        x = x @ factor if tall else factor @ x
    return x
