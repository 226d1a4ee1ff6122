"""What a user may set in training, and what a network is made of. Nothing here imports torch."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from gentool.records import GentoolError

Arch = Literal["transformer", "attention", "rnn", "window"]
SourceKind = Literal["text", "question", "table", "cells", "image"]
Condition = Literal["fields", "words"]
Copying = Literal["mixture", "joint", "conditional"]


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Whatever is None is chosen to suit the corpus and the budget."""

    source: SourceKind | None = None
    arch: Arch | None = None
    copy: bool | None = None
    coverage: bool | None = None
    experts: int | None = None
    width: int | None = None
    layers: int | None = None
    decoder_layers: int | None = None
    vocabulary: int | None = None
    max_source: int | None = None
    batch_tokens: int | None = None
    learning_rate: float | None = None
    dropout: float | None = None
    condition: Condition | None = None
    copying: Copying | None = None
    reconstruct: bool | None = None
    total_variation: bool | None = None


ONLY_FOR: dict[str, SourceKind] = {
    "condition": "table",
    "copying": "cells",
    "reconstruct": "cells",
    "total_variation": "cells",
}


def refuse_misplaced(given: Iterable[str], source: SourceKind) -> None:
    for name in given:
        if ONLY_FOR.get(name, source) != source:
            raise GentoolError(
                f"--{name.replace('_', '-')} is for a source of kind {ONLY_FOR[name]!r}, "
                f"and this one is {source!r}; leave it out"
            )


@dataclass(frozen=True, kw_only=True)
class Architecture:
    arch: Arch = "transformer"
    copy: bool = False
    coverage: bool = False
    experts: int = 1
    width: int = 256
    layers: int = 3
    decoder_layers: int = 3
    heads: int = 4
    feed_forward: int = 1024
    window: int = 5  # the tokens that the window decoder sees
