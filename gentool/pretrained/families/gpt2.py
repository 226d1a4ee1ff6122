"""GPT-2 (Radford et al., 2019). Its checkpoints hold each matrix as [inputs, outputs]."""

from collections.abc import Mapping
from typing import Any

import torch

from gentool.nn.packed import Activation
from gentool.pretrained.families.weights import ACTIVATIONS, Weights
from gentool.pretrained.network import Block, Layer, Network, Stack, Sublayer


def gpt2(config: Mapping[str, Any], weights: Weights) -> Network:
    width, heads, epsilon = config["n_embd"], config["n_head"], config["layer_norm_epsilon"]
    words, places = weights.first("wte.weight", "lm_head.weight"), weights["wpe.weight"]

    def linear(name: str, activation: Activation = "none") -> Layer:
        return weights.linear(weights[f"{name}.weight"].T, weights[f"{name}.bias"], activation)

    def block(number: int) -> Block:
        name = f"h.{number}"
        scales = torch.ones(3 * width, device=weights.device)  # of queries, keys and values
        if config.get("scale_attn_weights", True):
            scales[:width] /= (width // heads) ** 0.5
        if config.get("scale_attn_by_inverse_layer_idx"):
            scales[:width] /= number + 1
        weight, bias = (
            weights[f"{name}.attn.c_attn.{kind}"] * scales for kind in ("weight", "bias")
        )
        return Block(
            Sublayer(
                weights.layer_norm(f"{name}.ln_1", epsilon),
                weights.linear(weight.T, bias),
                linear(f"{name}.attn.c_proj"),
            ),
            Sublayer(
                weights.layer_norm(f"{name}.ln_2", epsilon),
                linear(f"{name}.mlp.c_fc", ACTIVATIONS[config["activation_function"]]),
                linear(f"{name}.mlp.c_proj"),
            ),
        )

    decoder = Stack(
        embed=lambda tokens, positions: words[tokens] + places[positions],
        blocks=[block(number) for number in range(config["n_layer"])],
        heads=heads,
        final_norm=weights.layer_norm("ln_f", epsilon),
    )
    logits = weights.logits(weights.first("lm_head.weight", "wte.weight"))
    return Network(None, decoder, logits, weights.device, weights.dtype)
