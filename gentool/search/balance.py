"""Keeps a search to formulas that `latex.grammar` accepts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
import torch
from torch import Tensor

from gentool.latex.grammar import START, Group, Stack, advance, is_complete
from gentool.search.beam import Stepper
from gentool.search.writer import Covering


class Bans:
    """The tokens that may not follow a stack. Those that are no LaTeX are spelled ""."""

    def __init__(self, tokens: Sequence[str], end_token: int) -> None:
        self.tokens, self.end_token = tokens, end_token
        self.by_group: dict[Group, np.ndarray] = {}
        self.nothing = np.array([not token for token in tokens])
        self.nothing[end_token] = False

    def after(self, stack: Stack | None) -> np.ndarray:
        if stack is None:  # a forced prefix broke the rules, so there are none left to keep
            return self.nothing
        if (banned := self.by_group.get(stack[-1])) is None:
            banned = np.array([not (token and advance(stack, token)) for token in self.tokens])
            banned[self.end_token] = not is_complete(stack)
            self.by_group[stack[-1]] = banned
        return banned


@dataclass
class Nesting:
    inner: Any
    stacks: list[Stack | None]  # for each row; empty before the first step


class Balanced:
    """Wraps a stepper, whose state goes in `Nesting(state, [])`."""

    def __init__(self, stepper: Stepper[Any], bans: Bans) -> None:
        self.stepper, self.bans = stepper, bans
        self.start_token, self.end_token = stepper.start_token, stepper.end_token

    def step(self, state: Nesting, last: Tensor) -> tuple[Tensor, Nesting]:
        scores, inner = self.stepper.step(state.inner, last)
        stacks: list[Stack | None] = [START] * len(last)
        if state.stacks:
            pairs = zip(state.stacks, last.tolist(), strict=True)
            stacks = [stack and advance(stack, self.bans.tokens[token]) for stack, token in pairs]
        banned = torch.from_numpy(np.array([self.bans.after(stack) for stack in stacks]))
        return scores.masked_fill_(banned.to(scores.device), -math.inf), Nesting(inner, stacks)

    def select(self, state: Nesting, rows: Tensor) -> Nesting:
        stacks = [state.stacks[row] for row in rows.tolist()]
        return Nesting(self.stepper.select(state.inner, rows), stacks)

    def coverage(self, state: Nesting) -> Tensor:
        return cast(Covering, self.stepper).coverage(state.inner)
