"""A language model as a writer. Its source is the tokens of the text to continue."""

import hashlib
import json
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from gentool.lm.model import LanguageModel
from gentool.nn.device import default_device, inference_dtype
from gentool.nn.transformer import positions
from gentool.pretrained.decoder import NativeDecoder
from gentool.pretrained.families.weights import Weights
from gentool.pretrained.network import Block, Network, Stack, Sublayer
from gentool.pretrained.stepper import LogitStepper, batch_tokens, continuing, prompt_of
from gentool.records import Record
from gentool.search.beam import Stepper
from gentool.search.writer import Decoding, Reading, Search
from gentool.storage import ModelFolder
from gentool.text.pieces import END, GLUE, PAD, SEPARATOR, START, UNKNOWN, tidy

Source = list[int]

USUAL_OUTPUT = 48  # tokens
EPSILON = 1e-5  # nn.LayerNorm's


class LmWriter:
    decoding = Decoding(length_penalty=1.0, margin=4.0)

    def __init__(self, folder: ModelFolder) -> None:
        model = LanguageModel.load(folder)
        self.pieces, self.context, self.device = model.pieces, model.context, default_device()
        self.vocabulary = hashlib.sha256(json.dumps(self.pieces.document).encode()).hexdigest()
        self.batch_tokens = batch_tokens(self.device)
        decoder = NativeDecoder(_network(model, self.device))
        never = [PAD, START, SEPARATOR, GLUE, UNKNOWN]
        self.stepper = LogitStepper(decoder, self.device, END, banned=never)

    def read(self, record: Record, whole: bool) -> Reading[Source]:
        return continuing([START, *self.pieces.encode(prompt_of(record))], self.context, {})

    def size(self, source: Source) -> int:
        return len(source) + USUAL_OUTPUT

    def longest(self, source: Source) -> int:
        return self.context

    def encode(self, text: str, source: Source) -> list[int]:
        """A continuation begins a new word only if it begins with a space."""
        return (
            self.pieces.encode(text)
            if source == [START]
            else self.pieces.spell(tidy(f".{text}")[1:])
        )

    def decode(self, tokens: Sequence[int], source: Source) -> str:
        return self.pieces.decode(tokens) if source == [START] else self.pieces.join(tokens)

    def begin(self, sources: Sequence[Source], search: Search) -> tuple[Stepper[Any], Any]:
        return self.stepper.begin([], sources, search)


def _network(model: LanguageModel, device: torch.device) -> Network:
    """The model in the form that reads a whole prompt at once."""
    weights, shape = Weights(model.state_dict(), device, inference_dtype(device)), model.shape
    words = weights["embedding.weight"]
    places = positions(model.context + 1, words)

    def embed(tokens: Tensor, at: Tensor) -> Tensor:
        return words[tokens] * shape.width**0.5 + places[at]

    def block(name: str) -> Block:
        projection = weights[f"{name}.self_in.1.weight"].clone()
        projection[: shape.width] /= (shape.width // shape.heads) ** 0.5  # the queries
        return Block(
            Sublayer(
                weights.layer_norm(f"{name}.self_in.0", EPSILON),
                weights.linear(projection),
                weights.linear(weights[f"{name}.self_out.0.weight"]),
            ),
            Sublayer(
                weights.layer_norm(f"{name}.expand.0", EPSILON),
                weights.linear(weights[f"{name}.expand.1.weight"], None, "relu"),
                weights.linear(weights[f"{name}.contract.0.weight"]),
            ),
        )

    blocks = [block(f"decoder.blocks.{number}") for number in range(shape.layers)]
    decoder = Stack(embed, blocks, shape.heads, weights.layer_norm("decoder.norm", EPSILON))
    return Network(None, decoder, weights.logits(words), device, weights.dtype)
