"""Cutting a stream into its records' bytes: by lines, or by the brackets of laid-out JSON."""

import codecs
import fcntl
import json
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain

from gentool.records.charsets import Charset
from gentool.records.errors import GentoolError
from gentool.records.files import Source, is_image, name_of, open_bytes
from gentool.records.limits import MAX_DEPTH, MAX_RECORD_BYTES
from gentool.records.writing import Format

Frame = tuple[int, bytes]  # the line on which a record begins, and its UTF-8 with no line feed

_READ_BYTES = 2**20
_LONGEST_OPENING = 2**16
_UNDECIDED = re.compile(rb"\s*(\[\s*|\{[ \t\r]*)?")
_LAID_OUT = re.compile(rb"\s*(\[\s*[{\]]|\{[ \t\r]*\n)")  # an array of records, or `jq`'s output
_BETWEEN_RECORDS = re.compile(rb"[\s,]*+")
_STRING = rb'(?:[^"\\\n]++|\\.)*+'
_UP_TO_QUOTE = re.compile(_STRING)
_UP_TO_BRACKET = re.compile(rb'(?:[^"{}\[\]]++|"%b")*+' % _STRING)  # or to an unfinished string


def arrivals(source: Source, format: Format, charset: Charset) -> Iterator[list[Frame]]:
    """The records that each read completes. A read waits only if nothing has arrived."""
    if format == "jsonl" and is_image(source):
        yield [(1, json.dumps({"image": str(source)}).encode())]
        return
    name, chunks = name_of(source), _chunks(source, charset)
    if format == "text":
        yield from _lines(chunks, name)
        return
    head = b""
    for chunk in chunks:
        head += chunk
        opening = head.removeprefix(codecs.BOM_UTF8)
        is_open = codecs.BOM_UTF8.startswith(head) or _UNDECIDED.fullmatch(opening)
        if not is_open or len(head) > _LONGEST_OPENING:
            break
    head = head.removeprefix(codecs.BOM_UTF8)
    if _LAID_OUT.match(head):
        yield from _objects(chain([head], chunks), name)
        return
    for frames in _lines(chain([head], chunks), name):
        yield [frame for frame in frames if frame[1].strip()]


def too_long(name: str, line: int) -> GentoolError:
    return GentoolError(
        f"{name}:{line}: over {MAX_RECORD_BYTES >> 20} MiB for one record; "
        "write each record on a line of its own, and split long texts"
    )


def _chunks(source: Source, charset: Charset) -> Iterator[bytes]:
    """In UTF-8. Bytes that mean nothing in the file's encoding stay, and fail their record."""
    encoding = charset.checked()
    with open_bytes(source) as stream:
        if sys.platform == "linux":
            # A wider pipe lets a fast writer run a full batch ahead.
            with suppress(OSError):
                fcntl.fcntl(stream.fileno(), fcntl.F_SETPIPE_SZ, _READ_BYTES)
        chunks = iter(partial(stream.read1, _READ_BYTES), b"")
        if encoding == "utf-8":
            yield from chunks
            return
        try:
            for text in codecs.iterdecode(chunks, encoding, "surrogateescape"):
                yield text.encode(errors="surrogatepass")
        except UnicodeError:
            raise GentoolError(f"{name_of(source)}: {charset.objection}") from None


def _lines(chunks: Iterator[bytes], name: str) -> Iterator[list[Frame]]:
    number, pending = 1, bytearray()
    for chunk in chunks:
        first, *rest = chunk.split(b"\n")
        pending += first
        if len(pending) > MAX_RECORD_BYTES:
            raise too_long(name, number)
        if rest:
            lines = enumerate([bytes(pending), *rest[:-1]], number)
            # Files that `cat` joined may have a mark each.
            yield [(place, line.removeprefix(codecs.BOM_UTF8)) for place, line in lines]
            number, pending = number + len(rest), bytearray(rest[-1])
    if last := bytes(pending).removeprefix(codecs.BOM_UTF8):
        yield [(number, last)]


def _objects(chunks: Iterator[bytes], name: str) -> Iterator[list[Frame]]:
    """The objects of JSON arrays, or those that follow each other, however their lines fall."""
    cutter = _Cutter(name)
    for chunk in chunks:
        frames: list[Frame] = []
        try:
            frames.extend(cutter.feed(chunk))
        except GentoolError:
            yield frames  # the records before a fault still come out
            raise
        yield frames
    if cutter.depth or cutter.in_array:
        raise cutter.broken("the JSON is cut short")


class _Cutter:
    """It only counts brackets. Whether an object is sound JSON is for its parser to say."""

    def __init__(self, name: str) -> None:
        self.name, self.line = name, 1  # on which `pending` begins
        self.pending, self.place = bytearray(), 0
        self.depth, self.in_array, self.in_string = 0, False, False

    def feed(self, chunk: bytes) -> Iterator[Frame]:
        self.pending += chunk
        while self.depth or self._open():
            if not self._close():
                break
            yield self.line, self._take(self.place).replace(b"\n", b" ")
        if len(self.pending) > MAX_RECORD_BYTES:
            raise too_long(self.name, self.line)

    def broken(self, problem: str) -> GentoolError:
        return GentoolError(
            f"{self.name}:{self.line}: {problem}; give an array of objects, or one on each line"
        )

    def _open(self) -> bool:
        """Go into the next object, if it has begun."""
        while True:
            self._take(self._past(_BETWEEN_RECORDS, 0))
            mark = bytes(self.pending[:1])
            if mark == b"{":
                self.depth = self.place = 1
            if mark in (b"{", b""):
                return bool(mark)
            if mark != (b"]" if self.in_array else b"["):
                raise self.broken("this is not a JSON object")
            self.in_array = not self.in_array
            self._take(1)

    def _close(self) -> bool:
        """Go to the end of the object, if it has all arrived."""
        while self.depth:
            self.place = self._past(_UP_TO_QUOTE if self.in_string else _UP_TO_BRACKET, self.place)
            mark = bytes(self.pending[self.place : self.place + 2])
            if mark in (b"", b"\\"):
                return False
            if mark.startswith(b'"'):
                self.in_string = not self.in_string
            elif self.in_string:
                raise self.broken("a string of this record is not closed")
            else:
                self.depth += 1 if mark[0] in b"{[" else -1
            self.place += 1
            if self.depth > MAX_DEPTH:
                raise self.broken(f"the record is nested over {MAX_DEPTH} deep")
        return True

    def _past(self, pattern: re.Pattern[bytes], start: int) -> int:
        return match.end() if (match := pattern.match(self.pending, start)) else start

    def _take(self, count: int) -> bytes:
        taken = bytes(self.pending[:count])
        del self.pending[:count]
        self.line += taken.count(b"\n")
        return taken
