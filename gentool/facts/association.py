"""Which words go with which causes, by IBM Model 1."""

from collections.abc import Sequence

import numpy as np

ITERATIONS = 8


def expected_counts(
    texts: Sequence[Sequence[int]], causes: Sequence[Sequence[int]], shape: tuple[int, int]
) -> np.ndarray:
    """How often each cause gave each word, [causes, words], if one of a text's causes gave each.

    A further cause, present in every text, takes the words that nothing else explains.
    """
    n_causes, n_words = shape
    words = np.fromiter((word for text in texts for word in text), np.int64)  # [tokens]
    present = np.full((len(causes), 1 + max(map(len, causes), default=0)), -1)
    for row, listed in zip(present, causes, strict=True):
        row[: len(listed) + 1] = [*listed, n_causes]
    present = np.repeat(present, [len(text) for text in texts], axis=0)  # [tokens, causes]

    token, column = np.nonzero(present >= 0)  # [links]
    link = present[token, column] * n_words + words[token]
    counts: np.ndarray = np.ones((n_causes + 1, n_words))
    for _ in range(ITERATIONS):
        weight = (counts / counts.sum(1, keepdims=True).clip(1e-12)).ravel()[link]
        weight /= np.bincount(token, weight)[token]
        counts = np.bincount(link, weight, counts.size).reshape(counts.shape)
    return counts[:-1]
