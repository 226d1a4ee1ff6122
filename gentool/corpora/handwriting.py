"""Synthetic handwriting: a formula laid out loosely, as by a person, in real handwritten symbols.

Lengths are in heights of a digit. The baseline is at 0, and y grows downwards.
"""

import random
from dataclasses import dataclass, field

import numpy as np

from gentool.corpora.glyphs import Font, Glyph
from gentool.images.strokes import Stroke
from gentool.latex.tree import Atom, Row
from gentool.records import RecordError

_SHORT = {*"acemnorsuvwxz", r"\alpha", r"\sigma", r"\pi"}
_HANGING = {*"gpqy", r"\gamma", r"\mu"}
_LONG = {*"fj", r"\beta", r"\phi"}
_TALL = {r"\theta", r"\lambda", r"\Delta", r"\forall", r"\exists", "!"}
_BRACKETS = {*"()[]|", r"\{", r"\}"}
_ON_THE_LINE = {".", r"\ldots", r"\sin", r"\cos", r"\tan", r"\lim"}
_STACKS_LIMITS = {r"\sum": 0.85, r"\lim": 0.95, r"\int": 0.4}  # how often


@dataclass
class _Box:
    width: float = 0
    top: float = 0
    bottom: float = 0
    marks: list[tuple[list[Stroke], float, float]] = field(default_factory=list)

    def put(self, other: "_Box", x: float, y: float) -> None:
        self.marks += [(strokes, left + x, top + y) for strokes, left, top in other.marks]
        self.width = max(self.width, x + other.width)
        self.top, self.bottom = min(self.top, y + other.top), max(self.bottom, y + other.bottom)

    @property
    def height(self) -> float:
        return self.bottom - self.top


def _marked(glyph: Glyph, width: float, height: float, top: float) -> _Box:
    scale = np.array([width / glyph.width, height / glyph.height])
    return _Box(width, top, top + height, [([each * scale for each in glyph.strokes], 0, top)])


class Hand:
    """One writer's habits of spacing and size, drawn by chance."""

    def __init__(self, font: Font, chance: random.Random) -> None:
        self.font, self.chance, self.between = font, chance, chance.uniform
        self.gap, self.short = self.between(0.15, 0.85), self.between(0.55, 0.9)
        self.script, self.unsteady = self.between(0.45, 0.8), self.between(0.02, 0.09)
        self.axis = self.short * self.between(0.5, 0.7)  # the height of a minus
        self.glyphs: dict[str, Glyph] = {}

    def write(self, row: Row) -> list[Stroke]:
        marks = self._row(row, 1).marks
        if not marks:
            raise RecordError("the formula has no symbols; delete it")
        return [np.add(stroke, (x, y)) for strokes, x, y in marks for stroke in strokes]

    def _row(self, row: Row, size: float) -> _Box:
        cores = [self._core(atom, size) for atom in row]
        box, drift = _Box(), 0.0
        for place, (atom, core) in enumerate(zip(row, cores, strict=True)):
            if atom.symbol in _BRACKETS:
                core = self._bracket(atom.symbol, cores[max(0, place - 1) : place + 2], size)
            drift = 0.8 * drift + self.chance.gauss(0, self.unsteady) * size
            gap = self.gap * size * self.between(0.2, 1.6) * (0.7 if atom.symbol.isalnum() else 1)
            box.put(self._scripted(atom, core, size), box.width + gap if place else 0, drift)
        return box

    def _core(self, atom: Atom, size: float) -> _Box:
        if atom.symbol == r"\frac":
            return self._fraction(atom, size)
        if atom.symbol == r"\sqrt":
            return self._root(atom, size)
        return self._symbol(atom.symbol, size) if atom.symbol else _Box()

    def _symbol(self, symbol: str, size: float) -> _Box:
        if symbol not in self.glyphs or self.chance.random() < 0.5:
            self.glyphs[symbol] = self.font.pick(symbol, self.chance)
        glyph = self.glyphs[symbol]
        height, below = glyph.height, None  # `below` is the share under the baseline
        if symbol in _SHORT:
            height, below = self.short, 0.0
        elif symbol in _HANGING:
            height, below = self.short + 0.5, 0.4
        elif symbol in _LONG:
            height, below = 1.4, 0.3
        elif symbol in _TALL or symbol.isalnum():
            height, below = 1.05, 0.0
        elif symbol in _ON_THE_LINE:
            below = 0.0
        elif symbol in (",", r"\log"):
            below = 0.7 if symbol == "," else 0.3
        if symbol.isalnum() or symbol == "-":  # many a minus was a fraction's bar
            widest = self.between(0.6, 1.3) if symbol == "-" else 1.5
            height = min(height, widest * glyph.height / glyph.width)
        height *= size * self.chance.lognormvariate(0, 0.1)
        width = glyph.width * height / glyph.height * self.chance.lognormvariate(0, 0.12)
        top = -self.axis * size - height / 2 if below is None else (below - 1) * height
        return _marked(glyph, width, height, top)

    def _bracket(self, symbol: str, neighbours: list[_Box], size: float) -> _Box:
        tallest = max(each.height for each in neighbours) * self.between(0.7, 1.05)
        height = max(size * self.between(1.05, 1.6), tallest)
        glyph = self.font.pick(symbol, self.chance)
        width = min(glyph.width * height / glyph.height, 0.7 * size)
        return _marked(glyph, width, height, -self.axis * size - height / 2)

    def _scripted(self, atom: Atom, core: _Box, size: float) -> _Box:
        if not atom.below and not atom.above:
            return core
        small = max(size * self.script, 0.35)
        below, above = self._row(atom.below or [], small), self._row(atom.above or [], small)
        if self.chance.random() < _STACKS_LIMITS.get(atom.symbol, 0):
            return self._stacked(above, core, below, size)
        box = _Box()
        box.put(core, 0, 0)
        raised = min(core.top, -0.5 * size) + size * self.between(-0.2, 0.3) - above.bottom
        lowered = core.bottom - min(size * self.between(0, 0.35), below.height / 2) - below.top
        if atom.below and atom.above:
            lowered = max(lowered, raised + above.bottom - below.top + 0.1 * size)
        for script, y in ((above, raised), (below, lowered)):
            if script.marks:
                box.put(script, core.width + size * self.between(-0.05, 0.1 + self.gap / 2), y)
        return box

    def _fraction(self, atom: Atom, size: float) -> _Box:
        inner = size * self.between(0.75, 1)
        above, below = (self._row(argument, inner) for argument in atom.arguments)
        width = max(above.width, below.width) * self.between(0.95, 1.15)
        width += size * self.between(0.1, 0.7)
        glyph = self.font.pick("-", self.chance)
        rise = min(glyph.height * width / glyph.width, 0.25 * size)
        bar = _marked(glyph, width, rise, -self.axis * size - rise / 2)
        return self._stacked(above, bar, below, size)

    def _stacked(self, above: _Box, middle: _Box, below: _Box, size: float) -> _Box:
        box, width = _Box(), max(above.width, middle.width, below.width)
        over, under = (size * self.between(0.05, 0.4) for _ in range(2))
        for part, y in (
            (above, middle.top - over - above.bottom),
            (middle, 0),
            (below, middle.bottom + under - below.top),
        ):
            if part.marks:
                box.put(part, (width - part.width) * self.between(0.3, 0.7), y)
        return box

    def _root(self, atom: Atom, size: float) -> _Box:
        """The sign's hook keeps its shape, and its roof stretches over the content."""
        content = self._row(atom.arguments[0], size * self.between(0.8, 1))
        glyph, top = self.font.pick(r"\sqrt", self.chance), content.top
        points = np.concatenate(glyph.strokes)
        own_hook = points[points[:, 1] > 0.3 * glyph.height, 0].max(initial=0.01)
        top -= size * self.between(0.15, 0.4) + 0.1 * content.height
        height = content.bottom + size * self.between(0, 0.25) - top
        hook = min(own_hook * height / glyph.height, size * self.between(0.6, 1.1))
        inset = hook + size * self.between(0.05, 0.35)
        width = inset + content.width + size * self.between(-0.1, 0.4)
        old, new = [0, own_hook, max(glyph.width, own_hook)], [0, hook, width]
        strokes = [
            np.column_stack([np.interp(x, old, new), y * height / glyph.height])
            for x, y in (stroke.T for stroke in glyph.strokes)
        ]
        box, index = _Box(), self._row(atom.index or [], size * self.script)
        left = max(0, index.width - 0.6 * hook)
        box.put(index, 0, top + 0.4 * height - index.bottom)
        box.put(_Box(width, top, top + height, [(strokes, 0, top)]), left, 0)
        box.put(content, left + inset, 0)
        return box
