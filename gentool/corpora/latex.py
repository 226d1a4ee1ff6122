"""Formulas, one on each line, made into training images: typeset, or written in a real hand."""

import io
import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from PIL import Image, ImageOps

from gentool.corpora.glyphs import Font
from gentool.corpora.handwriting import Hand
from gentool.corpora.lines import read_lines
from gentool.images.files import require_folder, store_image
from gentool.images.strokes import draw_strokes, stroke_height
from gentool.latex.remix import Remixer, is_whole
from gentool.latex.rendering import render
from gentool.latex.tokens import join, tokenize
from gentool.latex.tree import normalize, parse
from gentool.records import (
    GentoolError,
    Record,
    RecordError,
    attempt,
    content_seed,
    counted,
    notify,
)
from gentool.records.files import Source, name_of
from gentool.records.record import located, unreadable

_BATCH = 500
_GAMMAS = (1, 3, 8, 20)  # ink from TeX's own weight to that of im2latex's images
_MARGIN = 8


def read_latex(
    sources: Sequence[Source],
    encoding: str,
    images: Path | None = None,
    handwriting: Source | None = None,
    remix: int | None = None,
    seed: int = 0,
) -> Iterator[Record]:
    """With `remix`, that many new formulas in place of the given ones."""
    folder = require_folder(images)
    chance = random.Random(seed)
    font = None if handwriting is None else Font(handwriting)
    lines: Iterator[tuple[str, str]] = (
        (f"{name_of(source)}:{number}", line.strip())
        for source in sources
        for number, line in enumerate(read_lines(source, encoding, newline=""), 1)
        if line.strip()
    )
    if remix is not None:
        given = (normalize(formula) if font else formula for _, formula in lines)
        lines = _remixes(given, chance)
    made, refused = 0, 0
    while batch := list(islice(lines, _BATCH if remix is None else min(remix - made, _BATCH))):
        formulas = [formula for _, formula in batch]
        pictures = _written(formulas, font, chance) if font else _typeset(formulas, seed)
        for (location, formula), picture in zip(batch, pictures, strict=True):
            if not isinstance(picture, RecordError):
                made += 1
                record: Record = {"image": store_image(folder, picture), "target": formula}
                if font:
                    record |= {"target": normalize(formula), "handwritten": True}
                yield located(record, location)
            elif remix is None:
                yield unreadable(formula, location, picture)
            elif (refused := refused + 1) > _BATCH + 10 * made:  # else another takes its place
                raise GentoolError(f"hardly any remix can be drawn: {picture}")


def _remixes(formulas: Iterable[str], chance: random.Random) -> Iterator[tuple[str, str]]:
    given = [tokenize(formula) for formula in formulas]
    whole = [tokens for tokens in given if is_whole(tokens)]
    if not whole:
        raise GentoolError("there is no well-formed formula to remix; give one on each line")
    if broken := len(given) - len(whole):
        notify(f"{counted(broken, 'formula')} had a form that cannot be remixed")
    remixer = Remixer(whole)
    while True:
        yield "<remix>", join(remixer.draw(chance))


def _written(
    formulas: list[str], font: Font, chance: random.Random
) -> Iterator[bytes | RecordError]:
    def write(formula: str) -> bytes:
        strokes = Hand(font, chance).write(parse(formula))
        return draw_strokes(strokes, stroke_height(strokes))

    return (attempt(write, formula) for formula in formulas)


def _typeset(formulas: list[str], seed: int) -> Iterator[bytes | RecordError]:
    for formula, page in zip(formulas, render(formulas), strict=True):
        yield page if isinstance(page, RecordError) else _printed(page, content_seed(seed, formula))


def _printed(page: Image.Image, seed: int) -> bytes:
    """A PNG file at half the size, in one of several weights of ink."""
    gamma, file = _GAMMAS[seed % len(_GAMMAS)], io.BytesIO()
    page = page.point([round(255 * (level / 255) ** gamma) for level in range(256)])
    page = ImageOps.expand(page, _MARGIN, 255)
    width, height = page.width // 2, page.height // 2
    halved = page.resize((width, height), Image.Resampling.LANCZOS, (0, 0, 2 * width, 2 * height))
    halved.save(file, "PNG", compress_level=1)
    return file.getvalue()
