"""The output layer, for training."""

import torch
from torch import Tensor
from torch.nn.functional import embedding, linear


def target_log_probs(states: Tensor, weight: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
    """Each target's log-probability, and the mean one of all tokens, which label smoothing needs.

    `states` is [..., width] and `weight` [tokens, width]. The mean is found from the mean weight,
    which spares two passes over the largest tensor of a step.
    """
    logits = linear(states, weight)
    chosen = logits.log_softmax(-1).gather(-1, targets[..., None])[..., 0].float()
    with torch.autocast(states.device.type, enabled=False):
        return chosen, chosen + (states * (weight.mean(0) - embedding(targets, weight))).sum(-1)
