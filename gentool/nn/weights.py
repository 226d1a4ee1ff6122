"""A module's weights, to and from the arrays of a model folder."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import nn


def to_arrays(module: nn.Module) -> dict[str, np.ndarray]:
    return {name: weight.cpu().numpy() for name, weight in module.state_dict().items()}


def from_arrays(module: nn.Module, arrays: Mapping[str, np.ndarray]) -> None:
    module.load_state_dict({name: torch.from_numpy(array) for name, array in arrays.items()})


def load_arrays(module: nn.Module, arrays: Mapping[str, np.ndarray], device: torch.device) -> None:
    """Make `module` ready for inference on `device`."""
    from_arrays(module, arrays)
    module.to(device).eval().requires_grad_(False)
