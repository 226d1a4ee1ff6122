"""The `trace` key as the page reads it. docs/view.md says what each part means."""

from typing import Literal, Self

from pydantic import BaseModel, Field, NonNegativeInt, PositiveInt, model_validator


class Neighbor(BaseModel):
    example: NonNegativeInt
    start: NonNegativeInt
    end: NonNegativeInt
    similarity: float
    point: tuple[float, float]


class Example(BaseModel):
    location: str
    source: str
    target: str


class Token(BaseModel):
    text: str
    end: bool | None = None
    entity: str | None = None
    field: str | None = None
    point: tuple[float, float] | None = None
    neighbors: list[Neighbor] | None = None


class Alternative(BaseModel):
    text: str
    end: bool | None = None
    probability: float


class Step(Token):
    probability: float
    copied: float | None = Field(None, alias="copy")
    attention: list[float] = []
    alternatives: list[Alternative]


class Branch(BaseModel):
    text: str
    end: bool | None = None
    parent: NonNegativeInt | None
    score: float
    fate: Literal["chosen", "extended", "finished", "pruned"]


class Grid(BaseModel):
    rows: PositiveInt
    columns: PositiveInt
    box: tuple[float, float, float, float]


class Part(BaseModel):
    """One search: of the whole source, or of one of its sentences or windows."""

    source: list[Token] = []
    grid: Grid | None = None
    steps: list[Step] = Field(min_length=1)
    beam: list[Branch] = []
    examples: list[Example] = []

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
