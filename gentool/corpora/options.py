"""The types of the readers' options, apart from the readers so that none need be imported."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

Split = Literal["train", "valid", "dev", "test"]
"""`valid` and `dev` are two names for one part."""


@dataclass(frozen=True)
class Columns:
    """The columns that are not plain fields. Ones called `id` and `target` need no naming."""

    targets: Sequence[str] = ()
    id: str | None = None
    ignore: Sequence[str] = ()
    lists: Mapping[str, str] = field(default_factory=dict)
    """For each column that holds a list, the separator of its items."""
    verbatim: Sequence[str] = ()
    """Where `TRUE` is no boolean, and `3.0` is not 3."""

    @property
    def named(self) -> list[str]:
        return [*self.targets, *filter(None, [self.id]), *self.ignore, *self.lists, *self.verbatim]
