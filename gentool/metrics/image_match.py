"""Whether two formulas typeset alike, however they are spelled."""

from collections.abc import Sequence

import numpy as np

from gentool.latex.rendering import DPI, Rendering, render, require_tex
from gentool.metrics.metric import MeanMetric, Pair
from gentool.records import RecordError


class ImageMatch(MeanMetric):
    """A match is pixel for pixel. `unspaced` first deletes the columns that have no ink."""

    keys = ("image_match", "image_match_unspaced", "compiles", "target_compiles")
    signature = f"dpi:{DPI}|packages:amsmath,amssymb"

    def __init__(self) -> None:
        require_tex()

    def batch_scores(self, pairs: Sequence[Pair]) -> list[list[float]]:
        formulas = list({text for output, targets in pairs for text in (output, *targets)})
        inks = dict(zip(formulas, map(_ink, render(formulas)), strict=True))
        scores = []
        for output, targets in pairs:
            own = inks[output]
            wanted = [ink for target in targets if (ink := inks[target]) is not None]
            same = unspaced = False
            if own is not None:
                same = any(np.array_equal(own, ink) for ink in wanted)
                unspaced = any(np.array_equal(_unspaced(own), _unspaced(ink)) for ink in wanted)
            compiles = own is not None and output.strip() != ""
            scores.append([float(each) for each in (same, unspaced, compiles, bool(wanted))])
        return scores


def _ink(rendering: Rendering) -> np.ndarray | None:
    """Black or white, and cropped."""
    if isinstance(rendering, RecordError):
        return None
    ink = rendering.point(lambda level: 255 * (level < 192))
    return np.asarray(ink.crop(ink.getbbox() or (0, 0, 1, 1))) > 0


def _unspaced(ink: np.ndarray) -> np.ndarray:
    return ink[:, ink.any(0)]
