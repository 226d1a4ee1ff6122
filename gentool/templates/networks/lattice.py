"""Exact inference in a hidden semi-Markov model whose factors depend on observed words only.

A word's place in the lattice is (offset, state): its offset in its segment, and the segment's
state. The recursion runs in probability space, rescaled at each word, and costs
O(words * (states² + offsets * states)). Before the first word, a segment of state 0 has just ended.
"""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

TINY = 1e-30


class Junction(NamedTuple):
    """What decides where a word goes, given where the word before it went.

    Shapes are [batch, ...] for one word, and [batch, words, ...] for whole texts.
    """

    ends: Tensor  # [..., offsets, states]: the chance that the segment ended before this word
    gate: Tensor  # [..., states]: p(k' | k) = transition[k, k'] * gate[k'] / norm[k]
    norm: Tensor  # [..., states]


class Lattice(NamedTuple):
    junction: Junction
    emission: Tensor  # [batch, words, offsets, states]: each observed word's probability
    transition: Tensor  # [states, states], or one for each text
    lengths: Tensor  # [batch]


class Semiring(NamedTuple):
    reduce: Callable[..., Tensor]
    product: Callable[[Tensor, Tensor], Tensor]  # of [batch, states] and the transition


SUM = Semiring(torch.sum, lambda closed, moves: (closed[:, None] @ moves)[:, 0])
MAX = Semiring(torch.amax, lambda closed, moves: (closed[:, :, None] * moves).amax(1))


def first_belief(like: Tensor) -> Tensor:
    belief = torch.zeros_like(like)  # [batch, offsets, states]
    belief[:, 0, 0] = 1
    return belief


def advance(belief: Tensor, junction: Junction, transition: Tensor, ring: Semiring = SUM) -> Tensor:
    """From the last word's place to the next word's, [batch, offsets, states]."""
    ending = belief * junction.ends
    opened = ring.product(ring.reduce(ending, 1) / junction.norm, transition) * junction.gate
    return torch.cat([opened[:, None], (belief - ending)[:, :-1]], 1)


def log_likelihood(lattice: Lattice) -> Tensor:
    """Of each word given those before it, summed over segments and states, [batch, words]."""
    scales = torch.stack([scale for _, scale in _sweep(lattice, SUM)], 1)  # [batch, words]
    real = torch.arange(scales.shape[1], device=scales.device) < lattice.lengths[:, None]
    return scales.log() * real


def best_path(lattice: Lattice) -> tuple[Tensor, Tensor]:
    """Each word's offset and state on the likeliest path, both [batch, words]."""
    beliefs = [belief for belief, _ in _sweep(lattice, MAX)]
    batch, _, n_states = beliefs[0].shape
    rows = torch.arange(batch, device=lattice.lengths.device)
    transition = lattice.transition.expand(batch, n_states, n_states)
    ends, _, norm = lattice.junction
    places = [beliefs[-1].flatten(1).argmax(1)]  # offset * n_states + state, last word first
    for word in range(len(beliefs) - 1, 0, -1):
        place, before = places[-1], beliefs[word - 1]
        leaving = transition[rows, :, place % n_states] / norm[:, word]  # [batch, states]
        arrival = before * ends[:, word] * leaving[:, None]
        is_padding = word >= lattice.lengths
        opener = torch.where(is_padding[:, None, None], before, arrival).flatten(1).argmax(1)
        places.append(torch.where(is_padding | (place < n_states), opener, place - n_states))
    path = torch.stack(places[::-1], 1)
    return path // n_states, path % n_states


def along(chain: Tensor, by_state: Tensor) -> Tensor:
    """[batch, ..., states] as [batch, ..., links], for a `chain` of states, [batch, links]."""
    index = chain.view(len(chain), *[1] * (by_state.dim() - 2), -1)
    return by_state.gather(-1, index.expand(*by_state.shape[:-1], -1))


def chain_transition(chain: Tensor, transition: Tensor) -> Tensor:
    """A transition that leads only from each link of a chain to the next, [batch, links, links]."""
    return torch.diag_embed(transition[chain[:, :-1], chain[:, 1:]], offset=1)


def _sweep(lattice: Lattice, ring: Semiring) -> list[tuple[Tensor, Tensor]]:
    """For each word, the rescaled weight of each place, and the scale."""
    belief = first_belief(lattice.emission[:, 0])
    steps = []
    factors = (factor.unbind(1) for factor in (lattice.emission, *lattice.junction))
    for emission, *junction in zip(*factors, strict=True):
        joint = advance(belief, Junction(*junction), lattice.transition, ring) * emission
        scale = ring.reduce(joint, (1, 2)) + TINY
        belief = joint / scale[:, None, None]
        steps.append((belief, scale))
    return steps
