"""Opening input: stdin or a file, decompressed by its suffix."""

import bz2
import gzip
import lzma
import os
import stat
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path
from typing import IO, Literal, cast

from gentool.records.errors import GentoolError
from gentool.records.limits import MAX_FILE_BYTES
from gentool.records.messages import notify

Source = str | os.PathLike[str]
STDIN = "-"
IMAGE_SUFFIXES = frozenset({".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".webp"})

DECOMPRESSORS: dict[str, Callable[[Path, Literal["rb"]], BufferedIOBase]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}


def name_of(source: Source) -> str:
    return "<stdin>" if str(source) == STDIN else str(source)


def is_image(source: Source) -> bool:
    return Path(source).suffix.lower() in IMAGE_SUFFIXES


def is_regular_file(source: Source) -> bool:
    """False for a pipe or a terminal, where a read may have to wait."""
    with _reporting(source):
        status = os.fstat(sys.stdin.fileno()) if str(source) == STDIN else Path(source).stat()
    return stat.S_ISREG(status.st_mode)


@contextmanager
def open_bytes(source: Source) -> Iterator[BufferedIOBase]:
    """The source's content. A fault in opening or in reading it becomes a GentoolError."""
    with _reporting(source):
        if str(source) == STDIN:
            if sys.stdin.isatty():
                notify("reading from the terminal; end with Ctrl-D, or name a file")
            yield cast(BufferedIOBase, sys.stdin.buffer)
            return
        path = Path(source)
        decompress = DECOMPRESSORS.get(path.suffix.lower())
        with decompress(path, "rb") if decompress else path.open("rb") as stream:
            yield stream


def read_bytes(source: Source) -> bytes:
    with open_bytes(source) as stream:
        return read_whole(stream, name_of(source))


def read_whole(stream: IO[bytes] | BufferedIOBase, name: str) -> bytes:
    """All of it, unless it is past the limit: a small compressed file can hold gigabytes."""
    parts, size = [], 0
    while part := stream.read(2**20):
        parts.append(part)
        if (size := size + len(part)) > MAX_FILE_BYTES:
            raise GentoolError(f"{name}: over {MAX_FILE_BYTES >> 20} MiB; split it")
    return b"".join(parts)


@contextmanager
def _reporting(source: Source) -> Iterator[None]:
    name = name_of(source)
    try:
        yield
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError) as error:
        raise GentoolError(f"{name}: {error.strerror}; name a file that can be read") from error
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise GentoolError(f"{name}: damaged or cut short ({error}); copy it again") from error
