"""Examples that are plain sequences of tokens."""

from collections.abc import Iterator, Sequence

import numpy as np
from torch import Tensor

from gentool.nn.padding import Arrays
from gentool.training.corpus import Group

Batch = dict[str, Tensor]

PADDING = -1


def example(**sequences: Sequence[int]) -> Arrays:
    """Tokens are stored one higher, since batches are padded with 0, which may be a token."""
    return {name: np.array(tokens, np.int32) + 1 for name, tokens in sequences.items()}


def tokens_in(batch: Batch, name: str) -> Tensor:
    """[batch, length], with PADDING after each row's end."""
    return batch[name].long() - 1


def windows(tokens: Sequence[int], context: int) -> Iterator[Group]:
    """`target`s in which every token but the first is predicted once, from at most `context`."""
    for start in range(0, len(tokens) - 1, context):
        yield Group([example(target=tokens[start : start + context + 1])])
