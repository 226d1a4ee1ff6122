"""InkML as CROHME writes it: the pen strokes of a formula, its LaTeX and its labelled symbols."""

from collections.abc import Iterator, Sequence
from pathlib import Path, PurePath
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np

from gentool.corpora.archives import read_members
from gentool.images.files import require_folder, store_image
from gentool.images.strokes import Stroke, draw_strokes, stroke_height
from gentool.latex.tree import normalize
from gentool.records import GentoolError, Record, RecordError
from gentool.records.files import Source, name_of
from gentool.records.record import located, unreadable

_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_TRUTH = "{*}annotation[@type='truth']"
_MISTYPED_TRUTH = "{*}annotation[@typx='truth']"  # in three files of CROHME 2013


class Page(NamedTuple):
    strokes: list[Stroke]
    truth: str | None
    symbols: list[tuple[str, list[Stroke]]]


def read_inkml(sources: Sequence[Source], images: Path | None = None) -> Iterator[Record]:
    """A record for each file: its strokes drawn to an image, and its truth in plain tokens."""
    folder = require_folder(images)
    for source in sources:
        for name, content in inkml_files(source):
            try:
                page = parse_page(content)
                image = store_image(folder, draw_strokes(page.strokes, stroke_height(page.strokes)))
                record = {"id": PurePath(name).stem, "image": image, "handwritten": True}
                target = {} if page.truth is None else {"target": normalize(page.truth)}
                yield located(record | target, name)
            except RecordError as error:
                yield unreadable(name, name, error)


def inkml_files(source: Source) -> Iterator[tuple[str, bytes]]:
    name = None
    for name, content in read_members(source, (".inkml",)):
        yield name, content
    if name is None:
        raise GentoolError(f"{name_of(source)}: no .inkml files; give their folder or archive")


def parse_page(content: bytes) -> Page:
    try:
        root = ElementTree.fromstring(content)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise RecordError(f"not valid XML ({error}); mend it, or give --on-error keep") from None
    traces = [trace for trace in root.iterfind(".//{*}trace") if (trace.text or "").strip()]
    if not traces:
        raise RecordError("no <trace> has any points; give an InkML file with ink in it")
    strokes = [_stroke(trace.text or "") for trace in traces]
    names = (trace.get("id", trace.get(_XML_ID)) for trace in traces)
    by_name = dict(zip(names, strokes, strict=True))
    symbols = []
    for group in root.iterfind(".//{*}traceGroup"):
        own = [view.get("traceDataRef", "").lstrip("#") for view in group.iterfind("{*}traceView")]
        if own and (label := group.findtext(_TRUTH)) and all(name in by_name for name in own):
            symbols.append((label.strip(), [by_name[name] for name in own]))
    return Page(strokes, root.findtext(_TRUTH, root.findtext(_MISTYPED_TRUTH)), symbols)


def _stroke(text: str) -> Stroke:
    """The first two channels of each point. Any others, such as time, are not needed."""
    try:
        points = np.loadtxt(
            text.replace("\n", " ").strip(" \t,").split(","), ndmin=2, usecols=(0, 1)
        )
    except ValueError:
        points = np.array(np.nan)
    if not np.isfinite(points).all():
        raise RecordError(f"the trace {text.strip()!r:.40} is not points; write them as 1 2, 3 4")
    return points
