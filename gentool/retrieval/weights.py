"""How much each term weighs in each passage, by each method."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from gentool.retrieval.bm25 import BM25

Method = Literal["bm25", "tfidf", "bow"]

# A passage is short, so a repeated word says less than BM25's usual k1 of 1.2 to 1.5 assumes.
K1, B = 0.9, 0.75


class Postings(NamedTuple):
    """Term `t` weighs `weights[i]` in `passages[i]`, for `bounds[t] <= i < bounds[t + 1]`."""

    weights: np.ndarray
    passages: np.ndarray
    bounds: np.ndarray


@dataclass(frozen=True)
class Tokens:
    """Passage `p` is the terms `ids[bounds[p]:bounds[p + 1]]`, in order."""

    ids: np.ndarray
    bounds: np.ndarray

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __iter__(self) -> Iterator[list[int]]:
        return (self.ids[start:end].tolist() for start, end in pairwise(self.bounds.tolist()))


def weigh(tokens: Tokens, vocabulary_size: int, method: Method) -> Postings:
    if method == "bm25":
        matrix = BM25(k1=K1, b=B, csc_backend="numpy").build_index_from_ids(
            list(range(vocabulary_size)), tokens, show_progress=False
        )
        return Postings(matrix["data"], matrix["indices"], matrix["indptr"])
    terms, passages, counts = _count(tokens)
    frequencies = np.bincount(terms, minlength=vocabulary_size)
    weights = vector_weights(counts, idf(frequencies, len(tokens))[terms], method)
    weights /= np.sqrt(np.bincount(passages, weights**2))[passages]
    return Postings(weights, passages, np.concatenate([[0], np.cumsum(frequencies)]))


def vector_weights(counts: np.ndarray, idfs: np.ndarray, method: Method) -> np.ndarray:
    """A passage's or a question's vector, before it is scaled to length 1."""
    return (1 + np.log(counts)) * idfs if method == "tfidf" else counts


def idf(frequencies: np.ndarray, passages: int) -> np.ndarray:
    """Lucene's, which bm25s uses too. It is positive even for a term that is in every passage."""
    return np.log1p((passages - frequencies + 0.5) / (frequencies + 0.5)).astype(np.float32)


def _count(tokens: Tokens) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each (term, passage, count), in order of term."""
    pairs = tokens.ids.astype(np.int64)
    pairs <<= 32
    pairs |= np.repeat(np.arange(len(tokens), dtype=np.int32), np.diff(tokens.bounds))
    pairs.sort()
    firsts = np.flatnonzero(np.concatenate([[True], pairs[1:] != pairs[:-1]]))
    counts = np.diff(firsts, append=len(pairs)).astype(np.float32)
    pairs = pairs[firsts]
    return (pairs >> 32).astype(np.int32), pairs.astype(np.int32), counts
