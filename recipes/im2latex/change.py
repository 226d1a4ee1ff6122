"""change.py small|large|jpeg FOLDER < records: each image at 0.7 or 2 times its size, or lossy."""

import io
import sys
from pathlib import Path

from PIL import Image

from gentool.images.files import store_image
from gentool.records import read_records, write_records

CHANGES = {"small": (0.7, "png"), "large": (2, "png"), "jpeg": (1, "jpeg")}


def changed(record):
    factor, format = CHANGES[sys.argv[1]]
    image, file = Image.open(record["image"]), io.BytesIO()
    size = [round(side * factor) for side in image.size]
    image.resize(size, Image.Resampling.LANCZOS).save(file, format)  # JPEG's quality is 75
    return record | {"image": store_image(Path(sys.argv[2]), file.getvalue(), f".{format}")}


write_records(map(changed, read_records()))
