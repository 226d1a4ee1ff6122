"""Where images are read from, and where new ones go."""

import hashlib
from pathlib import Path

from gentool.records import GentoolError, Record, verbatim
from gentool.records.files import is_image
from gentool.records.record import InputRecord


def image_path(record: Record) -> Path:
    """The record's `image`. A relative path starts from the folder of the record's file."""
    path = Path(verbatim(record, "image"))
    if isinstance(record, InputRecord):
        file = Path(record.location.rpartition(":")[0])
        if file.is_file() and not is_image(file):
            return file.parent / path
    return path


def require_folder(folder: Path | str | None) -> Path:
    if folder is None:
        raise GentoolError("the images need a place; name a folder with --images DIR")
    return Path(folder)


def store_image(folder: Path, content: bytes, suffix: str = ".png") -> str:
    """Write an image file, and give its absolute path.

    It is named by its content, so runs can share a folder and none changes another's records.
    """
    path = folder.absolute() / (hashlib.blake2b(content, digest_size=10).hexdigest() + suffix)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if not path.exists() or path.stat().st_size != len(content):
            path.write_bytes(content)
    except OSError as error:
        raise GentoolError(f"{folder}: {error.strerror}; name another --images folder") from error
    return str(path)
