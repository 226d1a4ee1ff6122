"""What a kind of source must provide, so that one network and one search serve them all."""

import random
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np

from gentool.nn.padding import Arrays
from gentool.records import Record, targets_of
from gentool.search.beam import Stepper
from gentool.search.writer import Decoding, Reading, Search
from gentool.seq2seq.networks.encoders import SourceEncoder
from gentool.seq2seq.networks.readout import Readout
from gentool.seq2seq.settings import Architecture, Settings
from gentool.text.pieces import END

Item = TypeVar("Item")
Pair = tuple[Item, list[str]]  # a source with its references


@dataclass
class Source:
    """One input of the encoder."""

    arrays: dict[str, np.ndarray]
    size: int  # the positions that the decoder attends to
    words: dict[int, str] = field(default_factory=dict)
    """What lies outside the vocabulary, by position. Its token is `tokens` plus that position."""
    truncated: bool = False


class Codec(ABC, Generic[Item]):
    """Its `document` is saved with the model, and is all that it is rebuilt from."""

    tokens: int
    """The size of the target vocabulary, in which PAD, START and END are as in `text.pieces`."""
    decoding: Decoding = Decoding(length_penalty=1.0, margin=4.0)
    max_target: ClassVar[int] = 256
    """Training skips a longer reference."""

    def __init__(self, document: dict[str, Any]) -> None:
        self.document = document

    @classmethod
    @abstractmethod
    def take(cls, record: Record) -> Item:
        """The record's source. May raise RecordError."""

    @classmethod
    def references(cls, record: Record) -> list[str]:
        """The texts to learn. A blank one is skipped, and counted."""
        target = record.get("target")
        return [] if isinstance(target, str) and not target.strip() else targets_of(record)

    @classmethod
    @abstractmethod
    def learn(cls, pairs: Iterable[Pair[Item]], settings: Settings) -> Self:
        """`pairs` streams, and may be read more than once."""

    def adapt(self, pairs: Iterable[Pair[Item]]) -> Self:
        """The codec for fine-tuning on these pairs. Its tokens must stay as they are."""
        return self

    def vocabulary(self) -> dict[str, Any]:
        """The part of the document that models must share to be ensembled."""
        return self.document

    def suggest(self) -> Settings:
        """Defaults that suit this source. The user's own settings overrule them."""
        return Settings()

    def lessons(self, item: Item, targets: list[str]) -> Iterable[Pair[Item]]:
        """The pairs to learn from this one."""
        return [(item, targets)]

    @abstractmethod
    def prepare(self, item: Item, targets: Sequence[str], chance: random.Random) -> Source | None:
        """A source for training, or None to skip it."""

    @abstractmethod
    def read(self, record: Record, whole: bool) -> Reading[Source]:
        """As `Writer.read`."""

    @abstractmethod
    def longest(self, source: Source) -> int: ...

    @abstractmethod
    def encode(self, text: str, source: Source) -> list[int]: ...

    @abstractmethod
    def decode(self, tokens: Sequence[int], source: Source) -> str: ...

    def decode_opening(self, tokens: Sequence[int], source: Source) -> str:
        """As `Inspector.decode_opening`."""
        return self.decode(tokens, source)

    @abstractmethod
    def layout(self, source: Source) -> Record:
        """As `Inspector.layout`: what each position of the source is, for a trace."""

    @abstractmethod
    def make_encoder(self, architecture: Architecture) -> SourceEncoder: ...

    def make_readout(self, architecture: Architecture) -> Readout:
        return Readout(architecture)

    def examples(self, source: Source, targets: Sequence[str]) -> Iterator[Arrays]:
        """The source's arrays with each `target` that is not too long."""
        for target in targets:
            if len(tokens := self.encode(target, source)) <= self.max_target:
                yield source.arrays | {"target": np.array([*tokens, END], np.int32)}

    def lengths(self, example: Arrays) -> tuple[int, ...]:
        """What an example costs in a batch, as `SpooledBatches` takes it."""
        return len(example["source"]), len(example["target"])

    def constrain(
        self, stepper: Stepper[Any], state: Any, sources: Sequence[Source], search: Search
    ) -> tuple[Stepper[Any], Any]:
        """The stepper, wrapped in any rule that this kind's outputs must keep."""
        return stepper, state
