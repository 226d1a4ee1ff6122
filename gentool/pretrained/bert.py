"""Inference with BERT and its near relatives on a CPU, with no padding and no transformers.

The rows of a batch lie end to end, so no work goes on padding, and no row affects another.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

from gentool.nn.packed import Activation, PackedLinear
from gentool.pretrained.hub import Checkpoint

# These count positions from after the padding id.
_ROBERTAS = {"roberta", "xlm-roberta", "camembert"}
_DISTILBERT_NAMES = {
    "transformer.layer": "encoder.layer",
    "attention.q_lin": "attention.self.query",
    "attention.k_lin": "attention.self.key",
    "attention.v_lin": "attention.self.value",
    "attention.out_lin": "attention.output.dense",
    "sa_layer_norm": "attention.output.LayerNorm",
    "ffn.lin1": "intermediate.dense",
    "ffn.lin2": "output.dense",
    "output_layer_norm": "output.LayerNorm",
    "LayerNorm.gamma": "LayerNorm.weight",
    "LayerNorm.beta": "LayerNorm.bias",
}
Weights = Mapping[str, Tensor]


def is_bert(config: Mapping[str, Any]) -> bool:
    return (
        config["model_type"] in {"bert", "distilbert", *_ROBERTAS}
        and config.get("hidden_act", config.get("activation")) == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and not config.get("is_decoder")
    )


def first_position(config: Mapping[str, Any]) -> int:
    return config.get("pad_token_id", 1) + 1 if config["model_type"] in _ROBERTAS else 0


class Bert:
    def __init__(self, checkpoint: Checkpoint, dtype: torch.dtype) -> None:
        config = checkpoint.config
        weights = {_bert_name(name): weight for name, weight in checkpoint.weights().items()}
        epsilon = config.get("layer_norm_eps", 1e-12)
        heads = config.get("num_attention_heads") or config["n_heads"]
        depth = config.get("num_hidden_layers") or config["n_layers"]
        self.dtype = dtype
        self.words = weights["embeddings.word_embeddings.weight"]
        self.positions = weights["embeddings.position_embeddings.weight"][first_position(config) :]
        self.types = weights.get("embeddings.token_type_embeddings.weight")
        self.norm = _Norm(weights, "embeddings.LayerNorm", epsilon)
        self.layers = [
            _Layer(weights, f"encoder.layer.{number}", heads, epsilon, dtype)
            for number in range(depth)
        ]

    def __call__(self, ids: Tensor, types: Tensor, lengths: Sequence[int]) -> Tensor:
        """`ids` and `types` are [tokens], cut into rows by `lengths`. Gives [tokens, width]."""
        states = self.words[ids].float() + torch.cat([self.positions[:n] for n in lengths])
        if self.types is not None:
            states += self.types[types]
        states = self.norm(states).to(self.dtype)
        for layer in self.layers:
            states = layer(states, lengths)
        return states.float()


class _Layer:
    def __init__(
        self, weights: Weights, name: str, heads: int, epsilon: float, dtype: torch.dtype
    ) -> None:
        def linear(*parts: str, activation: Activation = "none") -> PackedLinear:
            weight, bias = (
                torch.cat([weights[f"{name}.{part}.{kind}"].to(dtype) for part in parts])
                for kind in ("weight", "bias")
            )
            return PackedLinear(weight, bias, activation)

        self.heads = heads
        self.project = linear(*(f"attention.self.{part}" for part in ("query", "key", "value")))
        self.merge = linear("attention.output.dense")
        self.attention_norm = _Norm(weights, f"{name}.attention.output.LayerNorm", epsilon)
        self.widen = linear("intermediate.dense", activation="gelu")
        self.narrow = linear("output.dense")
        self.norm = _Norm(weights, f"{name}.output.LayerNorm", epsilon)

    def __call__(self, states: Tensor, lengths: Sequence[int]) -> Tensor:
        # [query key value, 1, heads, tokens, head width]
        projected = self.project(states).view(1, len(states), 3, self.heads, -1)
        projected = projected.permute(2, 0, 3, 1, 4)
        attended = [
            F.scaled_dot_product_attention(*row)[0].transpose(0, 1)
            for row in projected.split(list(lengths), dim=3)
        ]
        states = self.attention_norm(self.merge(torch.cat(attended).flatten(1)).add_(states))
        return self.norm(self.narrow(self.widen(states)).add_(states))


class _Norm:
    def __init__(self, weights: Weights, name: str, epsilon: float) -> None:
        self.weight, self.bias = (weights[f"{name}.{part}"].float() for part in ("weight", "bias"))
        self.epsilon = epsilon

    def __call__(self, states: Tensor) -> Tensor:
        return F.layer_norm(states, self.weight.shape, self.weight, self.bias, self.epsilon)


def _bert_name(name: str) -> str:
    name = re.sub(r"^(bert|roberta|distilbert)\.", "", name)
    for theirs, ours in _DISTILBERT_NAMES.items():
        name = name.replace(theirs, ours)
    return name
