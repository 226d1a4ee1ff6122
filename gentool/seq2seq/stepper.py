"""The network, a token at a time, for the search."""

import math
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

from gentool.nn.attention import Grid
from gentool.seq2seq.networks.encoders import Memory
from gentool.seq2seq.networks.network import Network
from gentool.seq2seq.networks.pointer import next_runs
from gentool.seq2seq.networks.readout import Focus
from gentool.text.pieces import END, START


@dataclass
class State:
    grid: Grid
    memory: Memory  # of the grid's inputs
    cache: Any  # the decoder's
    covered: Tensor | None  # [rows, source]: all the attention paid so far
    runs: Tensor | None  # [rows, source]


class NetworkStepper:
    start_token, end_token = START, END

    def __init__(self, network: Network, output: nn.Module, expert: Tensor) -> None:
        self.network, self.output, self.expert = network, output, expert

    def first_state(self, memory: Memory, covered: bool) -> State:
        architecture, inputs = self.network.architecture, len(memory.mask)
        return State(
            Grid.first(inputs, memory.mask.device),
            memory,
            self.network.decoder.begin(inputs, memory.states, memory.mask),
            torch.zeros_like(memory.mask).float() if covered or architecture.coverage else None,
            torch.zeros_like(memory.mask).long() if architecture.copy else None,
        )

    def step(self, state: State, last: Tensor) -> tuple[Tensor, State]:
        network, memory, owners = self.network, state.memory, state.grid.owners
        x = network.embed(last, memory, owners, self.expert)
        watch = state.covered is not None and not network.readout.pointer
        focus, source = Focus(*network.decoder.step(x, state.cache, watch)), None
        if state.runs is not None and memory.tokens is not None:
            source = memory.tokens[owners]
            state.runs = next_runs(state.runs, last, source)
        if network.readout.pointer:
            focus = self._point(focus.states, state)
        if state.covered is not None and focus.attention is not None:
            state.covered = state.covered + focus.attention
        scores = network.readout.log_probs(focus, self.output(focus.states), source)
        scores[:, :END] = -math.inf  # PAD and START
        return scores, state

    def select(self, state: State, rows: Tensor) -> State:
        grid, memory = state.grid.select(rows), state.memory
        tokens = None if memory.tokens is None else grid.keep(memory.tokens)
        return State(
            grid,
            Memory(grid.keep(memory.states), grid.keep(memory.mask), tokens),
            state.cache.select(rows),
            *(None if each is None else each[rows] for each in (state.covered, state.runs)),
        )

    def coverage(self, state: State) -> Tensor:
        assert state.covered is not None
        return (state.covered.clamp(1e-10, 1).log() * state.memory.mask[state.grid.owners]).sum(1)

    def _point(self, states: Tensor, state: State) -> Focus:
        grid, pointer = state.grid, self.network.readout.pointer
        assert pointer
        runs = None if state.runs is None else grid.spread(state.runs)
        scores = grid.gather(pointer.scores(grid.spread(states), state.memory, runs))
        if pointer.avoid and state.covered is not None:
            scores -= pointer.aversion(states) * state.covered
        attention = scores.softmax(1)
        context = grid.gather(grid.spread(attention.to(states.dtype)) @ state.memory.states)
        return self.network.readout.focus(states, context, attention, scores)
