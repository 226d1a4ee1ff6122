"""From an image file to its ink: cropped, at full contrast and at a common scale."""

import warnings
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from gentool.images.blots import blot_boxes
from gentool.records import RecordError

Pixels = NDArray[np.uint8]  # [height, width]: 0 is paper and 255 is ink
Box = tuple[float, float, float, float]  # left, top, right, bottom

MAX_PIXELS = 50_000_000
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP")  # not EPS, which runs Ghostscript
_MIN_CONTRAST = 32
_GRAIN = 0.1  # of full contrast: anything fainter is the paper's texture, or JPEG's ringing


class Ink(NamedTuple):
    pixels: Pixels
    left: int  # where the pixels lie in the file's image
    top: int
    glyph_height: float  # of a typical symbol

    def resized(self, height: int, width: int) -> Pixels:
        image = Image.fromarray(self.pixels).resize((width, height), Image.Resampling.LANCZOS)
        return np.asarray(image)


def open_image(path: Path) -> Image.Image:
    """The file's image, decoded and upright."""
    too_large = RecordError(f"{path}: over {MAX_PIXELS // 10**6} megapixels; crop or shrink it")
    try:
        with (
            warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning),
            Image.open(path, formats=_FORMATS) as image,
        ):
            if image.width * image.height > MAX_PIXELS:
                raise too_large
            return ImageOps.exif_transpose(image)
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise RecordError(f"{path}: not an image; give one of {', '.join(_FORMATS)}") from None
    except (OSError, SyntaxError, ValueError) as error:
        if reason := getattr(error, "strerror", None):
            raise RecordError(f"{path}: {reason}; name an image that can be read") from None
        raise RecordError(f"{path}: damaged or cut short ({error}); copy it again") from None


def read_ink(path: Path) -> Ink | None:
    """The ink of the file's image, or None if it is blank."""
    return find_ink(open_image(path))


def find_ink(image: Image.Image) -> Ink | None:
    pixels = _contrast(_grey(image))
    if pixels is None:
        return None
    # Bold glyphs part only at a high level, and faint ones hold together only at a low one.
    level = min((pixels.sum() / np.count_nonzero(pixels)) ** 2 / 300, 64)
    glyphs = blot_boxes(pixels > int(level))
    height = _typical_height(glyphs)
    # Faint edges and hairlines reach a little past the solid ink.
    reach = round(height / 10 + 0.4)
    left, top = np.maximum(glyphs[:, :2].min(0) - reach, 0).tolist()
    right, bottom = np.minimum(glyphs[:, 2:].max(0) + reach, image.size).tolist()
    return Ink(pixels[top:bottom, left:right], left, top, height)


def _grey(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):  # more than 8 bits, which `convert` would clip
        levels = np.asarray(image, np.float32)
        return Image.fromarray((levels * (255 / (levels.max() or 1))).astype(np.uint8))
    if not image.has_transparency_data:
        return image.convert("L")
    grey, alpha = image.convert("RGBA").convert("LA").split()
    on_white, on_black = (
        Image.composite(grey, Image.new("L", image.size, paper), alpha) for paper in (255, 0)
    )
    # Light ink would vanish on white. An opaque card keeps its own colour all around.
    if alpha.histogram()[255] > image.width * image.height / 2:
        return on_white if _paper(on_white) > 127 else on_black
    return max(on_white, on_black, key=lambda each: np.ptp(np.asarray(each)))


def _paper(grey: Image.Image) -> int:
    """The median level: most of any picture of a formula is background."""
    counts = np.cumsum(grey.histogram())
    return int(np.searchsorted(counts, counts[-1] / 2))


def _contrast(grey: Image.Image) -> Pixels | None:
    paper, levels = _paper(grey), np.asarray(grey)
    ink = max(int(levels.min()), int(levels.max()), key=lambda level: abs(level - paper))
    if abs(ink - paper) < _MIN_CONTRAST:
        return None
    strength = (np.arange(256) - paper) / (ink - paper)
    table = (255 * (strength - _GRAIN) / (1 - _GRAIN)).clip(0, 255).round().astype(np.uint8)
    return table[levels]


def _typical_height(boxes: NDArray[np.intp]) -> float:
    """The height of a capital or a digit, to within about 15%.

    Bars and specks do not count, and the quantiles pass over scripts and tall brackets.
    """
    widths, heights = (boxes[:, 2:] - boxes[:, :2]).T
    upright = widths < 4 * heights
    if not upright.any():
        return float(np.median(widths))  # a lone minus is as wide as a digit is tall
    heights = np.sort(heights[upright])
    heights = heights[heights * 20 > heights[-1]]
    places = np.linspace(0.4, 0.85, 10) * (len(heights) - 1)
    return float(np.exp(np.interp(places, np.arange(len(heights)), np.log(heights)).mean()))
