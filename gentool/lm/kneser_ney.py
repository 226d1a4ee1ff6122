"""Interpolated Kneser-Ney smoothing (Chen and Goodman, 1998), with its n-grams in sorted arrays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

START, END = 0, 1
FALLBACK = (0.5, 1.0, 1.5)
"""The discounts of an order that has too few n-grams to estimate them."""


@dataclass(frozen=True)
class KneserNey:
    """A trie. Node 0 is the empty history; node i is n-gram `keys[i]`.

    A history is held as the nodes of its last 0, 1... order - 1 tokens, with -1 for those unseen.
    """

    order: int
    tokens: int
    keys: np.ndarray  # [node] ascending: the node without the last token * tokens + that token
    shares: np.ndarray  # [node] its discounted count, over the total of its history
    leftovers: np.ndarray  # [node] as a history, the mass that it leaves to the shorter one

    @classmethod
    def estimate(
        cls, stream: np.ndarray, tokens: int, order: int, discount: float | None = None
    ) -> "KneserNey":
        """With no `discount`, each order gets three: for counts of one, two and more."""
        keys, counts = _count(stream, tokens, order)
        taken = [_discounts(own, discount)[own.clip(max=3)] for own in counts]
        key, count, cut = (np.concatenate(part) for part in (keys, counts, taken))
        totals = np.bincount(key // tokens, count, len(key) + 1)
        left = np.bincount(key // tokens, cut, len(key) + 1)
        leftovers = np.divide(left, totals, np.ones_like(totals), where=totals > 0)
        shares = (count - cut) / totals[key // tokens]
        return cls(
            order,
            tokens,
            np.append(-1, key),
            np.append(0, shares).astype(np.float32),
            leftovers.astype(np.float32),
        )

    def begin(self, rows: int) -> np.ndarray:
        """[rows, order]: empty histories, which START is yet to open."""
        return np.tile([0] + [-1] * (self.order - 1), (rows, 1))

    def extend(self, histories: np.ndarray, tokens: np.ndarray) -> np.ndarray:
        return np.hstack([histories[:, :1], self._children(histories[:, :-1], tokens[:, None])])

    def distributions(self, histories: np.ndarray) -> np.ndarray:
        """[rows, tokens]: the probability of each next token. START has none."""
        weights = self._weights(histories)  # [rows, order + 1]
        first, stop = self.keys.searchsorted(np.stack([histories, histories + 1]) * self.tokens)
        unigrams = np.full(self.tokens, self.leftovers[0] / (self.tokens - 1), np.float32)
        unigrams[START] = 0
        unigrams[self.keys[1 : stop[0, 0]]] += self.shares[1 : stop[0, 0]]
        chances = weights[:, 1:2] * unigrams
        for length in range(1, self.order):
            sizes = np.where(histories[:, length] < 0, 0, stop[:, length] - first[:, length])
            rows = np.repeat(np.arange(len(histories)), sizes)
            nodes = np.arange(len(rows)) + (first[:, length] - (sizes.cumsum() - sizes))[rows]
            chances[rows, self.keys[nodes] % self.tokens] += (
                weights[rows, length + 1] * self.shares[nodes]
            )
        return chances

    def log_probabilities(self, text: Sequence[int]) -> np.ndarray:
        """Of each token of a text, then of its END."""
        tokens = np.array([START, *text, END])
        histories = self.begin(len(tokens) - 1)
        for length in range(1, self.order):
            shorter = np.append(0 if length == 1 else -1, histories[:-1, length - 1])
            histories[:, length] = self._children(shorter, tokens[:-1])
        weights = self._weights(histories)
        shares = self.shares[self._children(histories, tokens[1:, None]).clip(0)]
        logs: np.ndarray = np.log(
            weights[:, 0] / (self.tokens - 1) + (weights[:, 1:] * shares).sum(1)
        )
        return logs

    def _children(self, nodes: np.ndarray, tokens: np.ndarray) -> np.ndarray:
        wanted = nodes * self.tokens + tokens
        places = self.keys.searchsorted(wanted).clip(max=len(self.keys) - 1)
        return np.where((nodes >= 0) & (self.keys[places] == wanted), places, -1)

    def _weights(self, histories: np.ndarray) -> np.ndarray:
        """[rows, order + 1]: of the uniform distribution, then of each length's shares."""
        leftovers = np.where(histories < 0, np.float32(1), self.leftovers[histories])
        return np.pad(leftovers[:, ::-1].cumprod(1)[:, ::-1], ((0, 0), (0, 1)), constant_values=1)


def as_stream(texts: Iterable[Sequence[int]]) -> np.ndarray:
    """The texts end to end, each between START and END."""
    return np.fromiter(chain.from_iterable((START, *text, END) for text in texts), np.int64)


def _count(
    stream: np.ndarray, tokens: int, order: int
) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """Each order's keys and counts.

    Below the top order, an n-gram counts the different tokens that came before it, unless it
    begins a text.
    """
    keys: list[np.ndarray] = []
    counts: list[np.ndarray] = []
    starts = np.arange(len(stream))  # of the n-grams that lie within one text
    nodes, first = np.zeros_like(starts), 1  # for each start; the first node of this order
    shorter = starts
    for length in range(order):
        key, example, inverse, count = np.unique(
            nodes[starts] * tokens + stream[starts + length], True, True, True
        )
        if length:
            continued = np.bincount(shorter[starts[example] + 1], minlength=len(counts[-1]))
            counts[-1] = np.where(continued, continued, counts[-1])
        else:
            count[key == START] = 0
        keys.append(key)
        counts.append(count)
        shorter = np.zeros_like(nodes)
        shorter[starts] = inverse
        nodes, first = shorter + first, first + len(key)
        starts = starts[stream[starts + length] != END]
    return keys, counts


def _discounts(counts: np.ndarray, fixed: float | None) -> np.ndarray:
    """What is taken from counts of 0, 1, 2 and more."""
    if fixed is not None:
        return np.array([0, fixed, fixed, fixed])
    n = np.bincount(counts.clip(max=5), minlength=6)[1:5]
    if n.all():
        estimated = np.arange(1, 4) - np.arange(2, 5) * n[0] / (n[0] + 2 * n[1]) * n[1:] / n[:-1]
        if (estimated > 0).all():
            return np.append(0, estimated)
    return np.array([0, *FALLBACK])
