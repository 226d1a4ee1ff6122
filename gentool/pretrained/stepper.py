"""A decoder that gives logits, as the search's `Stepper`."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, Self

import torch
from torch import Tensor

from gentool.records import GentoolError, Record, RecordError, text_of
from gentool.search.writer import Reading, Search

Tokens = Sequence[Sequence[int]]

MOST_CHARACTERS = 1_000_000
CPU_BATCH_TOKENS, GPU_BATCH_TOKENS = 16_000, 64_000


class Decoder(Protocol):
    def begin(self, sources: Tokens, openings: Tokens) -> Any:
        """A row for each input, which has read its source, if any, and its opening tokens."""

    def step(self, state: Any, last: Tensor) -> tuple[Tensor, Any]:
        """The logits of each row's next token, [rows, tokens]."""

    def select(self, state: Any, rows: Tensor) -> Any: ...


class State(NamedTuple):
    inner: Any
    first: Tensor | None  # [rows]: each opening's last token, until the first step has read it


@dataclass
class LogitStepper:
    decoder: Decoder
    device: torch.device
    end_token: int
    other_ends: Sequence[int] = ()  # whose probability goes to `end_token`
    banned: Sequence[int] = ()
    forced: Sequence[int] = ()  # the first token, if it is certain
    start_token: int = 0  # never read: each row starts from its own opening

    def begin(self, sources: Tokens, openings: Tokens, search: Search) -> tuple[Self, State]:
        """As `Writer.begin`. Every opening has at least one token."""
        if search.covered:
            raise GentoolError("the model does not report attention; leave out --coverage-penalty")
        first = torch.tensor([tokens[-1] for tokens in openings], device=self.device)
        inner = self.decoder.begin(sources, [tokens[:-1] for tokens in openings])
        return self, State(inner, first)

    def step(self, state: State, last: Tensor) -> tuple[Tensor, State]:
        logits, inner = self.decoder.step(state.inner, last if state.first is None else state.first)
        scores = logits.float()
        torch.log_softmax(scores, 1, out=scores)  # a second tensor this large costs as much again
        if self.other_ends:
            scores[:, self.end_token] = scores[:, [self.end_token, *self.other_ends]].logsumexp(1)
        if never := [*self.other_ends, *self.banned]:
            scores[:, never] = -math.inf
        if self.forced and state.first is not None:
            scores.fill_(-math.inf)[:, self.forced] = 0
        return scores, State(inner, None)

    def select(self, state: State, rows: Tensor) -> State:
        first = None if state.first is None else state.first[rows]
        return State(self.decoder.select(state.inner, rows), first)


def batch_tokens(device: torch.device) -> int:
    return GPU_BATCH_TOKENS if device.type == "cuda" else CPU_BATCH_TOKENS


def within_limit(text: str) -> str:
    if len(text) > MOST_CHARACTERS:
        raise RecordError(f"the text is over {MOST_CHARACTERS:,} characters; split it")
    return text


def prompt_of(record: Record) -> str:
    return "" if record.get("text") is None else within_limit(text_of(record, "text"))


def continuing(tokens: list[int], positions: int, notes: Record) -> Reading[list[int]]:
    """A language model's source: as much of a text's end as leaves it some room to write."""
    kept = tokens[-(positions - positions // 8) :]
    cut = {"truncated": True} if len(kept) < len(tokens) else {}
    return Reading([kept], notes=notes | cut, room=positions - len(kept))
