"""BERT and its near relatives on a CPU, several times as fast as transformers runs them.

The rows of a batch lie end to end, so no work goes on padding, and no row affects another.
"""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

from gentool.nn.dropout import Dropout
from gentool.nn.packed import PackedLinear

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
    """Computes in `dtype`. It uses `weights` where they lie, so gradients reach those that ask."""

    def __init__(
        self,
        config: Mapping[str, Any],
        weights: Weights,
        dtype: torch.dtype,
        training: bool = False,
    ) -> None:
        weights = {_bert_name(name): weight for name, weight in weights.items()}
        epsilon = config.get("layer_norm_eps", 1e-12)
        heads = config.get("num_attention_heads") or config["n_heads"]
        depth = config.get("num_hidden_layers") or config["n_layers"]
        rate = config.get("hidden_dropout_prob", config.get("dropout", 0.1))
        self.dtype = dtype
        self.dropout = Dropout(rate).train(training)
        self.words = weights["embeddings.word_embeddings.weight"]
        self.positions = weights["embeddings.position_embeddings.weight"][first_position(config) :]
        self.types = weights.get("embeddings.token_type_embeddings.weight")
        self.norm = _Norm(weights, "embeddings.LayerNorm", epsilon)
        self.layers = [
            _Layer(weights, f"encoder.layer.{number}", heads, epsilon, dtype)
            for number in range(depth)
        ]

    def __call__(self, ids: Tensor, types: Tensor, lengths: list[int]) -> Tensor:
        """`ids` and `types` are [tokens], cut into rows by `lengths`. Gives [tokens, width]."""
        places = torch.cat([torch.arange(length) for length in lengths])
        states = F.embedding(ids, self.words).float() + F.embedding(places, self.positions)
        if self.types is not None:
            states += F.embedding(types, self.types)
        states = self.dropout(self.norm(states).to(self.dtype))
        for layer in self.layers:
            states = layer(states, lengths, self.dropout)
        return states.float()


class _Layer:
    def __init__(
        self, weights: Weights, name: str, heads: int, epsilon: float, dtype: torch.dtype
    ) -> None:
        def linear(*parts: str, gelu: bool = False) -> Callable[[Tensor], Tensor]:
            weight, bias = (
                torch.cat([weights[f"{name}.{part}.{kind}"].to(dtype) for part in parts])
                for kind in ("weight", "bias")
            )
            if not weight.requires_grad:
                return PackedLinear(weight, bias, "gelu" if gelu else "none")
            product = partial(F.linear, weight=weight, bias=bias)
            return (lambda states: F.gelu(product(states))) if gelu else product

        self.heads = heads
        self.project = linear(*(f"attention.self.{part}" for part in ("query", "key", "value")))
        self.merge = linear("attention.output.dense")
        self.attention_norm = _Norm(weights, f"{name}.attention.output.LayerNorm", epsilon)
        self.widen = linear("intermediate.dense", gelu=True)
        self.narrow = linear("output.dense")
        self.norm = _Norm(weights, f"{name}.output.LayerNorm", epsilon)

    def __call__(self, states: Tensor, lengths: list[int], dropout: Dropout) -> Tensor:
        rows = self.project(states).unflatten(1, (3, self.heads, -1)).split(lengths)
        attended = torch.cat([_attend(row) for row in rows]).flatten(1)
        states = self.attention_norm(dropout(self.merge(attended)).add_(states))
        return self.norm(dropout(self.narrow(self.widen(states))).add_(states))


def _attend(row: Tensor) -> Tensor:
    """[tokens, query key value, heads, head width] to [tokens, heads, head width]."""
    parts = row.permute(1, 2, 0, 3)
    if row.dtype == torch.float32 and not row.requires_grad:
        return F.scaled_dot_product_attention(*parts[:, None])[0].transpose(0, 1)
    # In bf16, and in the backward pass, the fused kernel is slower than this.
    queries, keys, values = parts.contiguous()
    weights = (queries * queries.shape[-1] ** -0.5 @ keys.mT).softmax(-1)
    return (weights @ values).transpose(0, 1)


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
