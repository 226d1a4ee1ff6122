"""A document as the arrays that the network reads. All of it is read, a window at a time."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

import numpy as np

from gentool.summarize.document import Document
from gentool.summarize.heuristics import centrality

Window = dict[str, np.ndarray]
"""`tokens` [tokens, 1 + TOKEN_CUES]: the rows end to end, each token an id and its cues.
`lengths` [rows]. `cues` [rows, ROW_CUES]. `sentences` [rows]: whose row each is.
`sizes` [windows]: how many rows each window has, once windows are joined into a batch."""

LEVELS = 24  # of a cue
TOKEN_CUES, ROW_CUES = 3, 4


def windows(
    document: Document, rows: Sequence[Sequence[Sequence[int]]], most_rows: int
) -> Iterator[Window]:
    """`rows` holds each sentence's token ids: one row, or several if the sentence is very long.

    The cues count over the whole document, so a window knows what matters outside it.
    """
    flat = list(chain.from_iterable(rows))
    owners = np.repeat(np.arange(len(rows)), list(map(len, rows)))
    lengths = np.array(list(map(len, flat)))
    ids = np.fromiter(chain.from_iterable(flat), np.int64)
    cues = sentence_cues(document)[owners]
    positions = np.array(document.positions)
    tokens = np.column_stack([ids, *_token_cues(ids, np.repeat(owners, lengths), positions)])

    offsets = np.concatenate([[0], lengths.cumsum()])
    count = -(-len(flat) // most_rows)
    for start, stop in pairwise(np.linspace(0, len(flat), count + 1).round().astype(int)):
        yield {
            "tokens": tokens[offsets[start] : offsets[stop]].astype(np.int32),
            "lengths": lengths[start:stop],
            "cues": cues[start:stop],
            "sentences": owners[start:stop],
            "sizes": np.array([stop - start]),
        }


def join(batch: Sequence[Window]) -> Window:
    return {name: np.concatenate([window[name] for window in batch]) for name in batch[0]}


def sentence_cues(document: Document) -> np.ndarray:
    """[sentences, ROW_CUES]: position, length, centrality, and rank by centrality."""
    positions = np.array(document.positions)
    characters = np.array(list(map(len, document.sentences)))
    central = np.array(centrality(document))
    ranks = np.argsort(np.argsort(-central, kind="stable"))
    levels = (central * (LEVELS - 1)).round().astype(np.int64)
    return np.column_stack([_level(positions), _level(characters / 8), levels, _level(ranks)])


def _token_cues(ids: np.ndarray, owners: np.ndarray, positions: np.ndarray) -> list[np.ndarray]:
    """For each token: how many sentences hold its like, where the first is, and which it is in."""
    _, first, kinds = np.unique(ids, return_index=True, return_inverse=True)
    holdings, holding = np.unique(kinds * len(positions) + owners, return_inverse=True)
    spread = np.bincount(holdings // len(positions))
    earlier = holding - (spread.cumsum() - spread)[kinds]
    return [_level(spread[kinds]), _level(positions[owners[first]][kinds]), _level(earlier)]


def _level(counts: np.ndarray) -> np.ndarray:
    """A level for each small count, then ever wider ones; the last takes all from 90 or so."""
    return np.minimum((8 * np.log1p(counts / 5)).round(), LEVELS - 1).astype(np.int64)
