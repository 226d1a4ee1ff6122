"""The connected blots of a black and white picture."""

import numpy as np
from numpy.typing import NDArray


def blot_boxes(ink: NDArray[np.bool_]) -> NDArray[np.intp]:
    """Each blot's left, top, right and bottom, [blots, 4]. Pixels touch at corners too."""
    pitch = ink.shape[1] + 2
    padded = np.zeros((len(ink), pitch), bool)
    padded[:, 1:-1] = ink
    flat = padded.ravel()
    starts, stops = np.flatnonzero(flat[1:] != flat[:-1]).reshape(-1, 2).T  # of each run of ink

    # A run touches a span of the runs in the next row.
    first = np.searchsorted(stops, starts + pitch)
    counts = np.searchsorted(starts, stops + pitch, "right") - first
    upper = np.repeat(np.arange(len(starts)), counts)
    lower = np.arange(len(upper)) + np.repeat(first + counts - counts.cumsum(), counts)

    roots = np.arange(len(starts))
    while (apart := roots[upper] != roots[lower]).any():
        upper, lower = upper[apart], lower[apart]
        ends = roots[upper], roots[lower]
        np.minimum.at(roots, np.maximum(*ends), np.minimum(*ends))
        while ((higher := roots[roots]) != roots).any():
            roots = higher

    order = roots.argsort()
    heads = np.flatnonzero(np.diff(roots[order], prepend=-1))
    rows = starts // pitch
    runs = np.stack([starts % pitch, rows, stops % pitch, rows + 1], 1)[order]
    return np.hstack(
        [np.minimum.reduceat(runs[:, :2], heads), np.maximum.reduceat(runs[:, 2:], heads)]
    )
