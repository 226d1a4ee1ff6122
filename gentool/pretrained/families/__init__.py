"""The architectures that gentool runs itself, much faster than transformers does."""

import torch

from gentool.pretrained.families.bart import bart
from gentool.pretrained.families.gpt2 import gpt2
from gentool.pretrained.families.t5 import t5
from gentool.pretrained.families.weights import Weights
from gentool.pretrained.hub import Checkpoint
from gentool.pretrained.network import Network

FAMILIES = {"t5": t5, "bart": bart, "gpt2": gpt2}


def build_network(
    checkpoint: Checkpoint, device: torch.device, dtype: torch.dtype
) -> Network | None:
    """None if the model is of another family, or a variant that needs transformers."""
    if (family := FAMILIES.get(checkpoint.config["model_type"])) is None:
        return None
    try:
        return family(checkpoint.config, Weights(checkpoint.weights(), device, dtype))
    except KeyError:  # a weight or an activation that the usual models of the family lack
        return None
