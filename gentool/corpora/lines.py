"""The content of a text file, in the encoding that the user names."""

import codecs
import io
import json
import re
from collections.abc import Iterator
from typing import Any

from gentool.records import GentoolError
from gentool.records.files import Source, name_of, open_bytes
from gentool.records.reading import MAX_LINE_BYTES, line_too_long

_GARBLED = re.compile("[\0\udc80-\udcff]")


def read_lines(source: Source, encoding: str, newline: str | None = "\n") -> Iterator[str]:
    """Each line with its ending. `newline` is as for `open`."""
    with open_bytes(source) as stream:
        # Bad bytes are escaped and found later, so that the error can name their line.
        try:
            text = io.TextIOWrapper(stream, encoding, "surrogateescape", newline)  # type: ignore[type-var]
        except LookupError:
            raise GentoolError(f"no encoding is called {encoding!r}; try cp1252") from None
        number = 1
        try:
            while line := text.readline(MAX_LINE_BYTES + 1):
                if len(line) > MAX_LINE_BYTES:
                    raise line_too_long(source, number)
                if _GARBLED.search(line):
                    raise UnicodeError
                yield line.removeprefix("\ufeff")
                number += 1
        except UnicodeError:
            raise GentoolError(
                f"{name_of(source)}:{number}: not {codecs.lookup(encoding).name} text; "
                "give the file's --encoding, such as cp1252 or utf-16"
            ) from None
        finally:
            text.detach()  # or it would close stdin


def read_text(source: Source, encoding: str) -> str:
    """The whole file, with every kind of line ending as "\\n"."""
    return "".join(read_lines(source, encoding, newline=None))


def read_json(source: Source, encoding: str, advice: str) -> Any:
    try:
        return json.loads(read_text(source, encoding))
    except json.JSONDecodeError as error:
        raise GentoolError(
            f"{name_of(source)}:{error.lineno}: broken JSON ({error.msg}); {advice}"
        ) from None
