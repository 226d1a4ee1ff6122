"""What a model can tell of its own workings, and how a trace spells its tokens."""

from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from typing import Any, NamedTuple, Protocol

from rapidfuzz.distance import Prefix
from torch import Tensor

from gentool.records import Record

Decode = Callable[[Sequence[int]], str]


class Inspection(NamedTuple):
    """A model's pass over one output. There is a step for each token, and one for the end."""

    source_states: Tensor  # [source, width]
    step_states: Tensor  # [steps, width]: each is what its token was chosen from
    attention: Tensor | None  # [steps, source]
    copy: Tensor | None  # [steps]: the probability of copying rather than generating


class Inspector(Protocol):
    def layout(self, source: Any) -> Record:
        """What the source's positions are: a trace's `source`, or for an image its `grid`."""

    def decode_opening(self, tokens: Sequence[int], source: Any) -> str:
        """The text of an output that is to go on, so with nothing added to close it."""

    def inspect(self, sources: Sequence[Any], outputs: Sequence[list[int]]) -> list[Inspection]:
        """One batch. The outputs have no end token."""


def pieces(tokens: Sequence[int], decode: Decode) -> list[str]:
    """Each token's share of the text. A character of several tokens goes to the last of them."""
    text = decode(tokens)
    agreed = (Prefix.similarity(decode(tokens[:end]), text) for end in range(len(tokens) + 1))
    return [text[start:end] for start, end in pairwise(accumulate(agreed, max))]


def next_piece(before: Sequence[int], token: int, decode: Decode) -> str:
    """What `token` would add to the text of the tokens `before` it."""
    text = decode((*before, token))
    return text[Prefix.similarity(decode(before), text) :]
