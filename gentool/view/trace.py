"""The `trace` key as the page reads it. docs/view.md says what each part means."""

from collections.abc import Sequence
from typing import Literal, Self

from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from gentool.view.cards import Shape


class Neighbor(Shape):
    example: NonNegativeInt
    start: NonNegativeInt
    end: NonNegativeInt
    similarity: float
    point: tuple[float, float]


class Example(Shape):
    location: str
    source: str
    target: str


class Token(Shape):
    text: str
    end: bool | None = None
    entity: str | None = None
    field: str | None = None
    point: tuple[float, float] | None = None
    neighbors: list[Neighbor] | None = None


class Alternative(Shape):
    text: str
    end: bool | None = None
    probability: float


class Step(Token):
    probability: float
    copied: float | None = Field(None, alias="copy")
    attention: Sequence[float] = ()
    alternatives: list[Alternative]


class Branch(Shape):
    text: str
    end: bool | None = None
    parent: NonNegativeInt | None
    score: float
    fate: Literal["chosen", "extended", "finished", "pruned"]


class Grid(Shape):
    rows: PositiveInt
    columns: PositiveInt
    box: tuple[float, float, float, float]


class Part(Shape):
    """One search: of the whole source, or of one of its sentences or windows."""

    source: Sequence[Token] = ()
    grid: Grid | None = None
    steps: list[Step] = Field(min_length=1)
    beam: Sequence[Branch] = ()
    examples: Sequence[Example] = ()

    @model_validator(mode="after")
    def _links_hold(self) -> Self:
        positions = self.grid.rows * self.grid.columns if self.grid else len(self.source)
        if any(len(step.attention) not in (0, positions) for step in self.steps):
            raise ValueError("a row of attention is not as long as the source")
        if any(b.parent is not None and b.parent >= at for at, b in enumerate(self.beam)):
            raise ValueError("a branch comes before its parent")
        found = (each for token in (*self.source, *self.steps) for each in token.neighbors or ())
        if any(neighbor.example >= len(self.examples) for neighbor in found):
            raise ValueError("a neighbour is not among the examples")
        return self
