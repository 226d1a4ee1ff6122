"""Searching for the words of a plan. The search runs over words, with the segments summed out."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from gentool.nn.padding import pad
from gentool.nn.recurrent import lstm_step
from gentool.templates.decoding.guide import Guide, Script
from gentool.templates.decoding.permissions import Permissions
from gentool.templates.networks.hsmm import Hsmm, Prediction
from gentool.templates.networks.lattice import (
    TINY,
    Junction,
    advance,
    along,
    chain_transition,
    first_belief,
)
from gentool.templates.networks.tensors import MEANING, pad_kinds
from gentool.templates.template import Chain
from gentool.templates.vocabulary import END, Kind


class State(NamedTuple):
    gap: Tensor  # [rows]: which plan, and where in it, as one flat index
    cursor: Tensor  # [rows]: how far along the gap's script
    hidden: Tensor
    cell: Tensor
    weights: Tensor  # [rows, offsets, states]: p(place of the next word) / its normaliser


class WordStepper:
    start_token = end_token = END

    def __init__(
        self,
        hsmm: Hsmm,
        permissions: Permissions,
        plans: Sequence[Sequence[Kind]],
        scripts: Sequence[Script],
    ) -> None:
        planned = pad_kinds(plans, hsmm.length.device)  # [plans, plan, 4]
        self.hsmm, self.experts, self.permissions = hsmm, hsmm.state_experts(), permissions
        self.is_copy = (hsmm.is_anchor & ~hsmm.is_wording)[: permissions.n_tokens].float()
        self.n_plans, self.plan_length = planned.shape[:2]
        self.gaps = hsmm.read_plans(planned).flatten(0, 1)
        self.meanings = planned[..., MEANING].flatten()
        self.permitted = permissions(planned).flatten(0, 1)
        self.sayable = self.experts.emission[:, : permissions.n_tokens].contiguous()
        self.emitters = self.sayable.T.unflatten(1, hsmm.length.shape).contiguous()
        self.guide = None
        if any(scripts):
            self.guide = Guide(scripts, self.plan_length, hsmm.is_anchor, permissions.articles)

    def first_state(self) -> State:
        starts = torch.arange(self.n_plans, device=self.gaps.device) * self.plan_length
        zeros = self.gaps.new_zeros(self.n_plans, self.hsmm.size.hidden)
        weights = first_belief(
            self._by_place(self.hsmm.length.expand(self.n_plans, -1, -1), starts)
        )
        # Reading the start token, an anchor, moves on to the first gap.
        return State(starts - 1, starts * 0, zeros, zeros, weights)

    def step(self, state: State, last: Tensor) -> tuple[Tensor, State]:
        hsmm = self.hsmm
        gap = state.gap + hsmm.is_anchor[last]
        inputs = hsmm.word(last) + self.gaps.index_select(0, gap)
        hidden, cell = lstm_step(hsmm.history, inputs, state.hidden, state.cell)
        prediction = hsmm.predict(
            hsmm.context_experts(hidden, self.meanings[gap]), last, self.experts
        )

        belief = state.weights * self._by_place(self.emitters.index_select(0, last), gap)
        belief /= belief.sum((1, 2), keepdim=True) + TINY
        weights, mixture = self._mix(belief, prediction, gap)
        scores = (prediction.words[:, : mixture.shape[1]] * mixture).log_()
        scores += self.permitted.index_select(0, gap)

        self._charge_neighbours(scores, gap, last)

        cursor = state.cursor
        if self.guide:
            cursor = self.guide.read(gap, cursor, last)
            scores -= self.guide.charges(gap, cursor, scores.shape[1])
            if self.guide.has_pins:
                self.guide.pin(scores, gap, cursor, last)
        return scores, State(gap, cursor, hidden, cell, weights)

    def select(self, state: State, rows: Tensor) -> State:
        return State(*(part.index_select(0, rows) for part in state))

    def _charge_neighbours(self, scores: Tensor, gap: Tensor, last: Tensor) -> None:
        scores += self.permissions.pairs.index_select(0, last)
        after = self.permissions.after.index_select(0, self.meanings[gap - 1])
        scores.addcmul_(after, self.is_copy[last][:, None])
        scores.addcmul_(self.permissions.before[self.meanings[gap], last][:, None], self.is_copy)

    def _by_place(self, by_state: Tensor, gap: Tensor) -> Tensor:
        return by_state

    def _mix(self, belief: Tensor, prediction: Prediction, gap: Tensor) -> tuple[Tensor, Tensor]:
        """The new weights, and the state experts mixed by them, [rows, tokens]."""
        weights = advance(belief, prediction.junction, self.experts.transition) / prediction.norms
        return weights, weights.flatten(1) @ self.sayable


class ChainStepper(WordStepper):
    """Holds each text to a chain of states. Its beliefs are over the links, not the states."""

    def __init__(
        self,
        hsmm: Hsmm,
        permissions: Permissions,
        plans: Sequence[Sequence[Kind]],
        chains: Sequence[Chain],
    ) -> None:
        super().__init__(hsmm, permissions, plans, ())
        self.chains, self.holds_anchor = pad_chains(chains, self.gaps.device)
        self.transitions = chain_transition(self.chains, self.experts.transition)

    def _by_place(self, by_state: Tensor, gap: Tensor) -> Tensor:
        return along(self.chains[gap // self.plan_length], by_state)

    def step(self, state: State, last: Tensor) -> tuple[Tensor, State]:
        was_anchor = self.hsmm.is_anchor[last]
        plan = (state.gap + was_anchor) // self.plan_length
        fits = self.holds_anchor[plan] == was_anchor[:, None]  # [rows, links]
        return super().step(state._replace(weights=state.weights * fits[:, None]), last)

    def _mix(self, belief: Tensor, prediction: Prediction, gap: Tensor) -> tuple[Tensor, Tensor]:
        plan = gap // self.plan_length
        junction = Junction(*(self._by_place(factor, gap) for factor in prediction.junction))
        weights = advance(belief, junction, self.transitions[plan])
        weights /= self._by_place(prediction.norms, gap)

        def mixture(links: Tensor) -> Tensor:
            index = self.chains[plan][:, None].expand_as(weights)
            by_state = torch.zeros_like(prediction.norms)
            return (
                by_state.scatter_add_(2, index, weights * links[:, None]).flatten(1) @ self.sayable
            )

        anchors, is_anchor = self.holds_anchor[plan], self.hsmm.is_anchor[: self.sayable.shape[1]]
        return weights, torch.where(is_anchor, mixture(anchors), mixture(~anchors))


def pad_chains(chains: Sequence[Chain], device: torch.device) -> tuple[Tensor, Tensor]:
    """The states, and which of them hold anchors, [chains, links]. Link 0 precedes the text."""
    states = pad([(0, *chain.states) for chain in chains], device)
    places = pad([(0, *(place + 1 for place in chain.anchors)) for chain in chains], device)
    return states, torch.zeros_like(states, dtype=torch.bool).scatter_(1, places, True)
