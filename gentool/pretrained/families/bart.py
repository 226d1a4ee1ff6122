"""BART (Lewis et al., 2020)."""

from collections.abc import Mapping
from typing import Any

import torch

from gentool.nn.packed import Activation
from gentool.pretrained.families.weights import ACTIVATIONS, Weights
from gentool.pretrained.network import Block, Layer, Network, Stack, Sublayer

UNUSED_POSITIONS = 2
EPSILON = 1e-5


def bart(config: Mapping[str, Any], weights: Weights) -> Network:
    tied = ("shared.weight", "decoder.embed_tokens.weight", "encoder.embed_tokens.weight")
    width = config["d_model"]
    scale = width**0.5 if config.get("scale_embedding") else 1.0

    def linear(name: str, activation: Activation = "none") -> Layer:
        return weights.linear(weights[f"{name}.weight"], weights[f"{name}.bias"], activation)

    def project(name: str, parts: str, heads: int) -> Layer:
        def joined(kind: str) -> torch.Tensor:
            tensors = [weights[f"{name}.{part}_proj.{kind}"] for part in parts]
            if parts[0] == "q":
                tensors[0] = tensors[0] * (width // heads) ** -0.5
            return torch.cat(tensors)

        return weights.linear(joined("weight"), joined("bias"))

    def attention(name: str, parts: str, heads: int) -> Sublayer:
        norm = weights.layer_norm(f"{name}_layer_norm", EPSILON)
        return Sublayer(norm, project(name, parts, heads), linear(f"{name}.out_proj"))

    def block(side: str, number: int, heads: int) -> Block:
        name = f"{side}.layers.{number}"
        own = attention(f"{name}.self_attn", "qkv", heads)
        feed_forward = Sublayer(
            weights.layer_norm(f"{name}.final_layer_norm", EPSILON),
            linear(f"{name}.fc1", ACTIVATIONS[config["activation_function"]]),
            linear(f"{name}.fc2"),
        )
        if side == "encoder":
            return Block(own, feed_forward)
        name = f"{name}.encoder_attn"
        return Block(own, feed_forward, attention(name, "q", heads), project(name, "kv", heads))

    def stack(side: str) -> Stack:
        words = weights.first(f"{side}.embed_tokens.weight", *tied)
        places = weights[f"{side}.embed_positions.weight"][UNUSED_POSITIONS:]
        norm = weights.layer_norm(f"{side}.layernorm_embedding", EPSILON)
        heads = config[f"{side}_attention_heads"]
        return Stack(
            embed=lambda tokens, positions: norm(words[tokens] * scale + places[positions]),
            blocks=[block(side, number, heads) for number in range(config[f"{side}_layers"])],
            heads=heads,
        )

    bias = weights["final_logits_bias"][0] if "final_logits_bias" in weights.tensors else None
    logits = weights.logits(weights.first("lm_head.weight", *tied), bias)
    return Network(stack("encoder"), stack("decoder"), logits, weights.device, weights.dtype)
