"""The content of a text file, in the encoding that the user names."""

import io
import json
import re
from collections.abc import Iterator
from typing import Any

from gentool.records import GentoolError
from gentool.records.charsets import Charset
from gentool.records.files import Source, name_of, open_bytes, read_bytes
from gentool.records.framing import too_long
from gentool.records.limits import MAX_RECORD_BYTES

_GARBLED = re.compile("[\0\udc80-\udcff]")


def read_lines(source: Source, encoding: str, newline: str | None = "\n") -> Iterator[str]:
    """Each line with its ending. `newline` is as for `open`."""
    charset = Charset(encoding)
    with open_bytes(source) as stream:
        # Bad bytes are escaped and found later, so that the error can name their line.
        text = io.TextIOWrapper(stream, charset.checked(), "surrogateescape", newline)  # type: ignore[type-var]
        number = 1
        try:
            while line := text.readline(MAX_RECORD_BYTES + 1):
                if len(line) > MAX_RECORD_BYTES:
                    raise too_long(name_of(source), number)
                if "\0" in line or (not line.isascii() and _GARBLED.search(line)):
                    raise UnicodeError
                yield line.removeprefix("\ufeff")
                number += 1
        except UnicodeError:
            raise GentoolError(f"{name_of(source)}:{number}: {charset.objection}") from None
        finally:
            text.detach()  # or it would close stdin


def decode_text(content: bytes, encoding: str, name: str) -> str:
    """A whole file, with every kind of line ending as "\\n"."""
    charset = Charset(encoding)
    try:
        text = io.TextIOWrapper(io.BytesIO(content), charset.checked(), "surrogateescape").read()
    except UnicodeError:
        raise GentoolError(f"{name}: {charset.objection}") from None
    if garbled := _GARBLED.search(text):
        line = text.count("\n", 0, garbled.start()) + 1
        raise GentoolError(f"{name}:{line}: {charset.objection}")
    return text.removeprefix("\ufeff")


def read_text(source: Source, encoding: str) -> str:
    return decode_text(read_bytes(source), encoding, name_of(source))


def read_json(source: Source, encoding: str, advice: str) -> Any:
    try:
        return json.loads(read_text(source, encoding))
    except json.JSONDecodeError as error:
        problem = f":{error.lineno}: broken JSON ({error.msg})"
    except (RecursionError, ValueError):
        problem = ": nested too deep, or with too long a number"
    raise GentoolError(f"{name_of(source)}{problem}; {advice}")
