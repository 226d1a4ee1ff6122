"""A model that writes text, as `translate` and `sample` see it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol, TypeVar

import torch
from torch import Tensor

from gentool.records import Record
from gentool.search.beam import Stepper

Source = TypeVar("Source")

MOST_TOKENS = 4096  # of an output


@dataclass(frozen=True)
class Decoding:
    """How to search. Lengths count tokens, less the end token.

    A text of n tokens, with its end, scores its log-probability divided by
    ((length_offset + n) / (length_offset + 1)) ** length_penalty, plus the coverage penalty.
    """

    beam: int = 5
    n_best: int = 1
    length_penalty: float = 0.0
    length_offset: int = 5
    coverage_penalty: float = 0.0
    min_length: int = 0
    max_length: int | None = None  # by default, the writer's `longest`
    block_ngrams: int = 0
    margin: float = math.inf  # as in Beam; unused with n_best
    early_stopping: bool = False  # as in Beam

    def divisor(self, tokens: int) -> float:
        return ((self.length_offset + tokens) / (self.length_offset + 1)) ** self.length_penalty


@dataclass
class Reading(Generic[Source]):
    """A record, as the parts that the model writes from one by one. With none, it writes ""."""

    parts: list[Source]
    gaps: list[str] = field(default_factory=list)  # between the parts' outputs; by default a space
    notes: Record = field(default_factory=dict)  # for the record: `truncated`, `windows`
    record: Record | None = None  # if it goes out in another form: its fields under `table`
    room: int = MOST_TOKENS  # the most tokens that a part's output can have, whatever is asked


class Writer(Protocol[Source]):
    decoding: Decoding
    """The model's own settings."""
    vocabulary: str
    """Equal for models that can be ensembled: they read and number tokens alike."""
    batch_tokens: int
    """The most that a batch's sizes, padded and multiplied by the beam, add up to."""
    device: torch.device

    def read(self, record: Record, whole: bool) -> Reading[Source]:
        """May raise RecordError. If `whole`, a long input is cut and flagged rather than split."""

    def size(self, source: Source) -> int: ...

    def longest(self, source: Source) -> int:
        """The most tokens that an output may have by default."""

    def encode(self, text: str, source: Source) -> list[int]:
        """The tokens that the search would make for this output, less the end token."""

    def decode(self, tokens: Sequence[int], source: Source) -> str: ...

    def begin(self, sources: Sequence[Source], search: "Search") -> tuple[Stepper[Any], Any]:
        """A stepper that gives log-probabilities, and its state, of one row a source."""


@dataclass(frozen=True)
class Search:
    """What a writer is told about the search that it begins."""

    limits: Sequence[int]  # for each source, the tokens after which the search forces an end
    covered: bool = False  # the stepper must be Covering, or `begin` must raise GentoolError


class Covering(Protocol):
    def coverage(self, state: Any) -> Tensor:
        """[rows]: the sum over source tokens of log min(1, all the attention paid to it)."""
