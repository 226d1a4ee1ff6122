"""T5 (Raffel et al., 2020), with the gated feed-forward layers of T5 1.1 and Flan-T5."""

import math
from collections.abc import Mapping
from functools import partial
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from gentool.pretrained.families.weights import ACTIVATIONS, Weights
from gentool.pretrained.network import Block, Layer, Network, Stack, Sublayer


def t5(config: Mapping[str, Any], weights: Weights) -> Network:
    embeddings = weights.first("shared.weight", "encoder.embed_tokens.weight")
    kind = config.get("feed_forward_proj", "relu")
    activation = ACTIVATIONS["gelu_new" if kind == "gated-gelu" else kind.removeprefix("gated-")]

    def norm(name: str) -> Layer:
        weight, epsilon = weights[f"{name}.weight"], config.get("layer_norm_epsilon", 1e-6)
        return partial(F.rms_norm, normalized_shape=weight.shape, weight=weight, eps=epsilon)

    def project(name: str, parts: str) -> Layer:
        return weights.linear(torch.cat([weights[f"{name}.{part}.weight"] for part in parts]))

    def attention(layer: str, name: str, parts: str) -> Sublayer:
        name = f"{layer}.{name}"
        return Sublayer(norm(f"{layer}.layer_norm"), project(name, parts), project(name, "o"))

    def hidden_units(name: str) -> Layer:
        if not kind.startswith("gated-"):
            return weights.linear(weights[f"{name}.wi.weight"], None, activation)
        gate = weights.linear(weights[f"{name}.wi_0.weight"], None, activation)
        value = weights.linear(weights[f"{name}.wi_1.weight"])
        return lambda hidden: gate(hidden).mul_(value(hidden))

    def feed_forward(layer: str) -> Sublayer:
        name = f"{layer}.DenseReluDense"
        outer = weights.linear(weights[f"{name}.wo.weight"])
        return Sublayer(norm(f"{layer}.layer_norm"), hidden_units(name), outer)

    def block(side: str, number: int) -> Block:
        layer = f"{side}.block.{number}.layer"
        own = attention(f"{layer}.0", "SelfAttention", "qkv")
        if side == "encoder":
            return Block(own, feed_forward(f"{layer}.1"))
        source = attention(f"{layer}.1", "EncDecAttention", "q")
        pairs = project(f"{layer}.1.EncDecAttention", "kv")
        return Block(own, feed_forward(f"{layer}.2"), source, pairs)

    def stack(side: str, depth: int) -> Stack:
        table = weights[f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]
        reach = config.get("relative_attention_max_distance", 128)
        return Stack(
            embed=lambda tokens, _: F.embedding(tokens, embeddings),
            blocks=[block(side, number) for number in range(depth)],
            heads=config["num_heads"],
            final_norm=norm(f"{side}.final_layer_norm"),
            distance_bias=_distance_bias(table.to(weights.dtype), reach, side == "encoder"),
        )

    output = weights.first("lm_head.weight", "shared.weight")
    if config.get("scale_decoder_outputs", config.get("tie_word_embeddings", True)):
        output = output * config["d_model"] ** -0.5
    return Network(
        stack("encoder", config["num_layers"]),
        stack("decoder", config.get("num_decoder_layers") or config["num_layers"]),
        weights.logits(output),
        weights.device,
        weights.dtype,
    )


def _distance_bias(table: Tensor, reach: int, looks_ahead: bool) -> Layer:
    """`table` is [buckets, heads]: one for each near distance, then wider ones up to `reach`."""
    offsets = torch.arange(-reach, reach + 1)
    per_side = len(table) // 2 if looks_ahead else len(table)
    near, distances = per_side // 2, offsets.abs()
    far = (distances.clamp(min=near) / near).log() / math.log(reach / near) * (per_side - near)
    buckets = distances.where(distances < near, (near + far.long()).clamp(max=per_side - 1))
    by_offset = table[buckets + (offsets > 0) * per_side * looks_ahead].T  # [heads, offsets]
    return lambda offsets: by_offset[:, offsets.clamp(-reach, reach) + reach]
