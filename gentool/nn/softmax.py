"""Softmaxes, in the forms that are fastest for training and for a search."""

import torch
from torch import Tensor
from torch.nn.functional import embedding, linear


def short_softmax(scores: Tensor) -> Tensor:
    """Over the last axis. On a CPU, torch's is slow on rows that do not fill its vectors."""
    if not scores.is_cpu or scores.requires_grad or scores.shape[-1] > 128:
        return scores.softmax(-1)
    # The clamp spares `exp` its slow path, and the mask then makes padding weigh exactly nothing.
    shifted = scores.float() - scores.amax(-1, keepdim=True)
    weights = torch.threshold_(shifted.clamp_(min=-60).exp_(), 1e-25, 0)
    return weights.div_(weights.sum(-1, keepdim=True)).to(scores.dtype)


def target_log_probs(states: Tensor, weight: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
    """Each target's log-probability, and the mean one of all tokens, which label smoothing needs.

    `states` is [..., width] and `weight` [tokens, width]. The mean is found from the mean weight,
    which spares two passes over the largest tensor of a step.
    """
    logits = linear(states, weight)
    chosen = logits.log_softmax(-1).gather(-1, targets[..., None])[..., 0].float()
    with torch.autocast(states.device.type, enabled=False):
        return chosen, chosen + (states * (weight.mean(0) - embedding(targets, weight))).sum(-1)
