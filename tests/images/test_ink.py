import io
import re
from itertools import product

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont, ImageOps

from gentool.images.blots import blot_boxes
from gentool.images.files import image_path
from gentool.images.ink import find_ink, read_ink
from gentool.records import RecordError, read_records


def picture(text="3x + 12 = Ab"):
    image = Image.new("L", (200, 50), 255)
    ImageDraw.Draw(image).text((12, 8), text, 0, ImageFont.load_default(24))
    return image


def resized(image, factor):
    return image.resize([round(side * factor) for side in image.size], Image.Resampling.LANCZOS)


def as_jpeg(image):
    image.save(file := io.BytesIO(), "JPEG", quality=60)
    return Image.open(file)


def cut_out(image, colour):
    result = Image.new("RGBA", image.size, colour)
    result.putalpha(ImageOps.invert(image))
    return result


def on_card(image, paper):
    card = ImageOps.colorize(image, 3 * (255 - paper,), 3 * (paper,)).convert("RGBA")
    return ImageOps.expand(card, 3, (0, 0, 0, 0))


CHANGES = {
    "small": lambda image: resized(image, 0.7),
    "large": lambda image: resized(image, 2),
    "margins": lambda image: ImageOps.expand(image, 300, 255),
    "jpeg": as_jpeg,
    "dark": ImageOps.invert,
    "tinted": lambda image: ImageOps.colorize(image, "navy", "khaki"),
    "transparent": lambda image: cut_out(image, "black"),
    "white on transparent": lambda image: cut_out(image, "white"),
    "grey card": lambda image: on_card(image, 200),
    "dark card": lambda image: on_card(image, 50),
    "16 bits": lambda image: Image.fromarray(np.asarray(image).astype(np.uint16) * 257),
}


@pytest.mark.parametrize("change", CHANGES)
def test_the_same_formula_gives_the_same_ink(change):
    plain, changed = find_ink(picture()), find_ink(CHANGES[change](picture()))
    lengths = [ink.pixels.shape[1] / ink.glyph_height for ink in (plain, changed)]
    assert lengths[1] == pytest.approx(lengths[0], rel=0.12)
    small = [ink.resized(6, 40).ravel() for ink in (plain, changed)]
    assert np.corrcoef(small)[0, 1] > 0.9


def test_ink_is_cropped_and_placed():
    image = Image.new("L", (100, 80), 255)
    image.paste(0, (30, 20, 36, 30))
    ink = find_ink(image)
    assert (ink.left, ink.top, ink.pixels.shape) == (29, 19, (12, 8))
    assert ink.glyph_height == pytest.approx(10)


def test_a_photograph_is_turned_upright(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    picture().rotate(90, expand=True).save(tmp_path / "a.png", exif=exif)
    assert np.array_equal(read_ink(tmp_path / "a.png").pixels, find_ink(picture()).pixels)


@pytest.mark.parametrize(("mode", "colour"), [("L", 255), ("L", 0), ("RGBA", (0, 0, 0, 0))])
def test_a_blank_image_has_no_ink(mode, colour):
    assert find_ink(Image.new(mode, (30, 20), colour)) is None


@pytest.mark.parametrize("fault", ["No such file", "not an image", "cut short", "megapixels"])
def test_a_bad_file_is_named(fault, tmp_path):
    path = tmp_path / "bad.png"
    if fault == "not an image":
        path.write_text("%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 5 5\n")
    elif fault == "cut short":
        picture().save(path)
        path.write_bytes(path.read_bytes()[:200])
    elif fault == "megapixels":
        Image.new("1", (8000, 8000)).save(path)
    with pytest.raises(RecordError, match=f"{re.escape(str(path))}: .*{fault}"):
        read_ink(path)


def test_paths_start_from_the_file_that_names_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "set").mkdir()
    (tmp_path / "set/all.jsonl").write_text('{"image": "a.png"}\n{"image": "/b.png"}\n')
    picture().save("set/c.PNG")
    paths = map(image_path, [*read_records(["set/all.jsonl", "set/c.PNG"]), {"image": "d.png"}])
    assert list(map(str, paths)) == ["set/a.png", "/b.png", "set/c.PNG", "d.png"]


@pytest.mark.parametrize("density", [0.1, 0.3, 0.45, 1])
def test_blots_equal_a_flood_fill(density):
    ink = np.random.default_rng(0).random((25, 40)) < density
    left, boxes = set(map(tuple, np.argwhere(ink).tolist())), []
    while left:
        blot = [left.pop()]
        for y, x in blot:
            touching = left & set(product(range(y - 1, y + 2), range(x - 1, x + 2)))
            left -= touching
            blot += touching
        ys, xs = zip(*blot, strict=True)
        boxes.append([min(xs), min(ys), max(xs) + 1, max(ys) + 1])
    assert sorted(blot_boxes(ink).tolist()) == sorted(boxes)
