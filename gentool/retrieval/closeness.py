"""What BM25 cannot see: whether a passage has the question's words together, and in order.

The constants were fitted on SQuAD's training articles. A whole batch is scored in a few array
operations, on its "hits": the places where a candidate has a word of its own question.
"""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from gentool.retrieval.packed import gather_ranges
from gentool.retrieval.weights import Tokens

NEARNESS_WEIGHT = 0.7
PAIR_WEIGHT = 0.7
REACH = 12  # tokens, over which a word's pull falls by a factor of e
MAX_KEYWORDS = 24  # of a longer question, the rarest decide nearness
_HORIZON = 10 * REACH  # no pull is left at this distance
_PULL = np.append(np.exp(-np.arange(_HORIZON) / REACH), 0)


class Ragged(NamedTuple):
    """Lists of terms end to end, and the number of the question that each term belongs to."""

    terms: np.ndarray
    questions: np.ndarray


class _Hits(NamedTuple):
    positions: np.ndarray  # along all the candidates, with a gap between each and the next
    candidates: np.ndarray
    words: np.ndarray  # a word is one term of one question


def ragged(lists: Sequence[Sequence[int]]) -> Ragged:
    terms = np.fromiter(chain.from_iterable(lists), np.int64)
    return Ragged(terms, np.repeat(np.arange(len(lists)), [len(each) for each in lists]))


def closeness(
    tokens: Tokens, candidates: np.ndarray, wording: Ragged, keywords: Ragged, idfs: np.ndarray
) -> np.ndarray:
    """A bonus for each of `candidates`, which are passages: [questions, candidates of each].

    `wording` is every term of the questions, in order, with -1 for one that no passage has.
    """
    # Terms are renumbered within the batch to keep the table of words small; 0 is any other.
    used = np.unique(wording.terms[wording.terms >= 0])
    columns = np.zeros(used[-1] + 2, np.int32)
    columns[used] = np.arange(1, len(used) + 1)
    table = np.zeros((len(candidates), len(used) + 1), np.int32)
    table[wording.questions, columns[wording.terms]] = np.arange(1, len(wording.terms) + 1)
    table[:, 0] = 0

    starts = tokens.bounds[candidates]
    lengths = tokens.bounds[candidates + 1] - starts
    terms = tokens.ids.take(gather_ranges(starts.ravel(), lengths.ravel()))
    rows = np.repeat(np.arange(0, table.size, table.shape[1]), lengths.sum(axis=1))
    words = table.take(rows + columns.take(terms, mode="clip"))
    places = np.flatnonzero(words > 0)
    owners = np.repeat(np.arange(candidates.size, dtype=np.int32), lengths.ravel())[places]
    hits = _Hits(places + owners * _HORIZON, owners, words[places])

    sequence = table[wording.questions, columns[wording.terms]]
    sought = table[keywords.questions, columns[keywords.terms]]
    nearness = _nearness(hits, sought, keywords.questions, idfs, len(sequence) + 1, candidates.size)
    pairs = _shared_pairs(hits, sequence, candidates.size)
    return (NEARNESS_WEIGHT * nearness + PAIR_WEIGHT * pairs).reshape(candidates.shape)


def _nearness(
    hits: _Hits, sought: np.ndarray, questions: np.ndarray, idfs: np.ndarray, words: int, size: int
) -> np.ndarray:
    """At a candidate's best hit: the sum over keywords of idf, fading with the distance to it."""
    rank_of, idf_of = np.full(words, MAX_KEYWORDS), np.zeros(words)
    rarest_first = sought[np.lexsort((-idfs, questions))]
    rank_of[rarest_first] = np.arange(len(sought)) - np.searchsorted(questions, questions)
    idf_of[sought] = idfs
    kept = rank_of[hits.words] < MAX_KEYWORDS
    positions, candidates, found = (each[kept] for each in hits)
    ranks, pull = rank_of[found], np.zeros(len(found))
    for rank in range(ranks.max(initial=-1) + 1):
        marked = ranks == rank
        places = np.concatenate([[-_HORIZON], positions[marked], [positions[-1] + _HORIZON]])
        weights = np.concatenate([[0], idf_of[found[marked]], [0]])
        before = np.cumsum(marked)
        behind, ahead = positions - places[before], places[before + 1] - positions
        nearest = before + (ahead < behind)
        pull += weights[nearest] * _PULL.take(np.minimum(behind, ahead), mode="clip")
    best = np.zeros(size)
    np.maximum.at(best, candidates, pull)
    return best


def _shared_pairs(hits: _Hits, sequence: np.ndarray, size: int) -> np.ndarray:
    """How many of its question's distinct pairs of neighbouring words each candidate has."""
    base = np.int64(len(sequence) + 1)
    asked = np.unique(sequence[:-1] * base + sequence[1:])
    firsts = np.flatnonzero(np.diff(hits.positions) == 1)
    pairs = hits.words[firsts] * base + hits.words[firsts + 1]
    shared = np.isin(pairs, asked)
    distinct = np.unique(hits.candidates[firsts[shared]] * base**2 + pairs[shared])
    return np.bincount(distinct // base**2, minlength=size)
