"""A record's image, small enough to go inside the page."""

from io import BytesIO

from gentool.images.files import image_path
from gentool.records import Record, RecordError
from gentool.view.cards import Card
from gentool.view.page import data_url

MAX_SIDE = 1400


def picture(record: Record) -> Card:
    """An image that cannot be read leaves its `problem`, and the rest of its card is shown."""
    from gentool.images.ink import open_image  # slow to import, and most pages have no image

    try:
        image = open_image(image_path(record)).convert("RGBA")
    except RecordError as error:
        return {"path": record["image"], "problem": str(error)}
    size = image.size
    image.thumbnail((MAX_SIDE, MAX_SIDE))
    image.save(encoded := BytesIO(), "WEBP", quality=90, method=1)
    url = data_url("image/webp", encoded.getvalue())
    return {"path": record["image"], "size": size, "url": url}
