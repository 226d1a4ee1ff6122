"""Drawing pen strokes."""

import io
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from gentool.records import RecordError

Stroke = NDArray[np.float64]  # [points, 2]: x to the right, y down

_STROKE_HEIGHT = 20  # pixels, for a typical stroke
_MAX_SIDE = 2000
_MARGIN = 4
_OVERSAMPLING = 2
_PEN = 3  # oversampled pixels


def bounds(strokes: Sequence[Stroke]) -> tuple[Stroke, Stroke]:
    """The top left corner, and the width and height."""
    points = np.concatenate(strokes)
    corner = points.min(0)
    return corner, points.max(0) - corner


def stroke_height(strokes: Sequence[Stroke]) -> float:
    """The height of a typical symbol, in the units of whatever tablet took the strokes."""
    widths, heights = np.array([stroke.max(0) - stroke.min(0) for stroke in strokes]).T
    upright = np.sort(heights[widths < 3 * heights])
    if not len(upright):
        return float(widths.max()) or 1.0
    return float(upright[len(upright) * 2 // 5 : len(upright) * 4 // 5 + 1].mean())


def draw_strokes(strokes: Sequence[Stroke], height: float) -> bytes:
    """A PNG file, black on white, at a fixed size for symbols that are `height` tall."""
    corner, size = bounds(strokes)
    scale = _STROKE_HEIGHT / height
    if size.max() * scale > _MAX_SIDE:
        raise RecordError(
            f"the ink is over {_MAX_SIDE // _STROKE_HEIGHT} symbols across; give one formula"
        )
    width, depth = (np.ceil(size * scale + 2 * _MARGIN).astype(int) * _OVERSAMPLING).tolist()
    image = Image.new("L", (width, depth), 255)
    pen = ImageDraw.Draw(image)
    for stroke in strokes:
        path = (((stroke - corner) * scale + _MARGIN) * _OVERSAMPLING).round().ravel().tolist()
        pen.line(path + path[-2:], 0, _PEN)
        x, y = path[:2]  # or a dot would leave no mark
        pen.rectangle((x - 1, y - 1, x + 1, y + 1), 0)
    file = io.BytesIO()
    image.reduce(_OVERSAMPLING).save(file, "PNG", compress_level=1)
    return file.getvalue()
