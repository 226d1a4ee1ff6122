"""Searching for plans: freely, or along a template's outline."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from gentool.nn.padding import pad
from gentool.nn.recurrent import lstm_step
from gentool.search.beam import Beam, Hypothesis, beam_search
from gentool.templates.networks.planner import Planner, real_slots
from gentool.templates.networks.tensors import FIELD, MEANING, pad_kinds
from gentool.templates.vocabulary import BREAK, END, FIRST_SLOT, Kind, Vocabulary

WEAK_BREAK = -1  # in an outline: a break beside a sentence that lost something, which may go
FREE = -2  # past an outline's end
JOIN_COST = 2.0  # what the planner must gain, in nats, to drop a weak break


class Outline(NamedTuple):
    """A plan must begin with `entries`, and may not end before it has said the required slots."""

    kinds: tuple[Kind, ...]
    entries: tuple[int, ...] = ()
    complete: bool = False  # every slot is required
    owners: tuple[int, ...] = ()  # for each entry, the slot that names its entity, or END for none


class _State(NamedTuple):
    table: Tensor  # [rows]
    place: Tensor  # [rows], in the outline
    unsaid: Tensor  # [rows, entries]
    in_sentence: Tensor  # [rows, entries]
    has_news: Tensor  # [rows]: whether the sentence says something for the first time
    last: Tensor  # [rows]
    hidden: Tensor
    cell: Tensor


def search_plans(
    planner: Planner, vocabulary: Vocabulary, outlines: Sequence[Outline], width: int, n_best: int
) -> list[list[Hypothesis]]:
    stepper = _PlanStepper(planner, vocabulary, outlines)
    longest = max(3 * len(outline.kinds) + len(outline.entries) for outline in outlines)
    priors = stepper.entries.new_zeros(len(outlines), 1)
    beam = Beam(width, longest, n_best, margin=4.0)
    return beam_search(stepper, stepper.first_state(), priors, beam)


class _PlanStepper:
    start_token = end_token = END

    def __init__(self, planner: Planner, vocabulary: Vocabulary, outlines: Sequence[Outline]):
        device = planner.point.weight.device
        kinds = pad_kinds([outline.kinds for outline in outlines], device)
        meanings, fields = vocabulary.meanings, vocabulary.fields
        required = torch.tensor([meaning.required for meaning in meanings], device=device)
        repeats = required.new_tensor([bool(m.key) and fields[m.key].repeats for m in meanings])
        self.planner = planner
        self.entries: Tensor = planner.kind(kinds)  # [tables, entries, width]
        self.slots = real_slots(kinds)  # [tables, entries]
        complete = required.new_tensor([outline.complete for outline in outlines])
        self.required = required[kinds[..., MEANING]] | complete[:, None]
        self.repeats = repeats[kinds[..., FIELD]]
        self.outlines = pad([(*outline.entries, FREE, FREE) for outline in outlines], device, FREE)
        self.every = torch.arange(kinds.shape[1], device=device)
        self.owners: Tensor | None = None  # [tables, entries]
        if any(outline.owners for outline in outlines):
            self.owners = pad([o.owners or [END] * len(o.kinds) for o in outlines], device)

    def first_state(self) -> _State:
        tables = torch.arange(len(self.slots), device=self.slots.device)
        nothing = torch.zeros_like(self.slots)
        zeros = torch.zeros_like(self.entries[:, 0])
        return _State(
            tables, tables * 0 - 1, self.slots, nothing, nothing[:, 0], tables * 0, zeros, zeros
        )

    def step(self, state: _State, last: Tensor) -> tuple[Tensor, _State]:
        state = self._read(state, last)
        entries, unsaid = self.entries[state.table], state.unsaid[:, None]
        inputs = self.planner.inputs(entries, last[:, None], unsaid)[:, 0]
        hidden, cell = lstm_step(self.planner.history, inputs, state.hidden, state.cell)
        scores = self.planner.choose(hidden[:, None], entries, self.slots[state.table], unsaid)
        # Slots that look alike would tie. Let them keep the table's order.
        scores = scores[:, 0] - self._costs(state) - 1e-3 * state.unsaid.cumsum(1)
        return scores, state._replace(hidden=hidden, cell=cell)

    def select(self, state: _State, rows: Tensor) -> _State:
        return _State(*(part[rows] for part in state))

    def _read(self, state: _State, last: Tensor) -> _State:
        chosen = self.every == last[:, None]
        going_on = last >= FIRST_SLOT
        skipped = going_on & (self.outlines[state.table, state.place] == WEAK_BREAK)
        return state._replace(
            place=(state.place + 1 + skipped).clamp(max=self.outlines.shape[1] - 2),
            last=last,
            unsaid=state.unsaid & ~chosen,
            in_sentence=(state.in_sentence | chosen) & going_on[:, None],
            has_news=(state.has_news | (state.unsaid & chosen).any(1)) & going_on,
        )

    def _costs(self, state: _State) -> Tensor:
        """What each next entry costs beyond its probability, [rows, entries]."""
        more = state.unsaid.any(1)
        allowed = state.unsaid | (self.repeats[state.table] & ~state.in_sentence & more[:, None])
        if self.owners is not None:
            allowed = self._keep_subjects_clear(allowed, self.owners[state.table], state)
        allowed[:, BREAK] = state.has_news & more
        allowed[:, END] = state.has_news & ~(state.unsaid & self.required[state.table]).any(1)

        wanted = self.outlines[state.table, state.place][:, None]
        is_weak = wanted == WEAK_BREAK
        allowed = torch.where(
            wanted == FREE, allowed, self.every == wanted.masked_fill(is_weak, BREAK)
        )
        joining = is_weak & (self.every == self.outlines[state.table, state.place + 1][:, None])
        joining &= ~state.in_sentence
        return torch.where(allowed, 0.0, torch.where(joining, JOIN_COST, math.inf))

    def _keep_subjects_clear(self, allowed: Tensor, owners: Tensor, state: _State) -> Tensor:
        """A value is read as a fact about what was just named, so it must follow its entity.

        It may also follow another value of that entity or, for a table's only topic, a full stop.
        """
        last = state.last[:, None]
        is_topic = self.slots[state.table] & (owners == END)
        opens = (last < FIRST_SLOT) & (is_topic.sum(1, keepdim=True) == 1)
        in_focus = (owners == last) | (owners == owners.gather(1, last))
        in_focus |= opens & is_topic.gather(1, owners)
        awaited = torch.zeros_like(owners).scatter_add(1, owners, state.unsaid.long()) > 0
        named_again = awaited & ~state.unsaid & ~state.in_sentence & self.slots[state.table]
        ruled = (state.unsaid & (in_focus | is_topic)) | named_again
        return torch.where(owners.any(1, keepdim=True), ruled, allowed)
