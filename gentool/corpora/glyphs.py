"""Real handwritten symbols, gathered from labelled InkML to serve as a font."""

import random
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from gentool.corpora.inkml import inkml_files, parse_page
from gentool.images.strokes import Stroke, bounds, stroke_height
from gentool.latex.tree import parse
from gentool.records import GentoolError, RecordError, attempt, notify
from gentool.records.files import Source, name_of

_STAND_INS = {r"\cdot": ".", r"\cdots": r"\ldots"}


class Glyph(NamedTuple):
    """In units of its formula's typical symbol, from its own top left corner."""

    strokes: list[Stroke]
    width: float
    height: float


class Font:
    def __init__(self, source: Source) -> None:
        self.glyphs: dict[str, list[Glyph]] = defaultdict(list)
        for name, content in inkml_files(source):
            if isinstance(page := attempt(parse_page, content), RecordError):
                notify(f"{name}: its symbols are left out: {str(page).partition(';')[0]}")
                continue
            unit = stroke_height(page.strokes)
            for label, strokes in page.symbols:
                corner, size = bounds(strokes)
                width, height = np.maximum(size / unit, 0.01).tolist()
                if len(row := parse(label)) == 1:
                    own = [(stroke - corner) / unit for stroke in strokes]
                    self.glyphs[row[0].symbol].append(Glyph(own, width, height))
        if not self.glyphs:
            raise GentoolError(
                f"{name_of(source)}: no labelled symbols; give InkML with CROHME's traceGroups"
            )

    def pick(self, symbol: str, chance: random.Random) -> Glyph:
        glyphs = self.glyphs.get(symbol) or self.glyphs.get(_STAND_INS.get(symbol, ""))
        if not glyphs:
            raise RecordError(f"nobody wrote {symbol} in --handwriting; leave the formula out")
        # The middle one of three in size is seldom a script, a long bar or a slip of the pen.
        return sorted(chance.choices(glyphs, k=3), key=lambda each: each.width + each.height)[1]
