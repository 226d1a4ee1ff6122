"""The image of a formula as the source, and LaTeX's own tokens as the target."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from gentool.images.files import image_path
from gentool.images.ink import Box, open_image, read_ink
from gentool.latex.commands import is_drawn
from gentool.latex.grammar import completion, read
from gentool.latex.tokens import join, tokenize
from gentool.nn.distortion import Distortion
from gentool.nn.padding import Arrays
from gentool.records import GentoolError, Record, RecordError, attempt, counted, notify
from gentool.search.balance import Balanced, Bans, Nesting
from gentool.search.beam import Stepper
from gentool.search.writer import Reading, Search
from gentool.seq2seq.codecs.codec import Codec, Pair, Source
from gentool.seq2seq.networks.encoders import SourceEncoder
from gentool.seq2seq.networks.image import ImageEncoder
from gentool.seq2seq.settings import Architecture, Settings
from gentool.text.pieces import END, UNKNOWN

MAX_CELLS = 4096
MAX_TOKENS = 2000
MARGIN = 2  # pixels
PRINT = {"glyph_height": 11, "distortion": asdict(Distortion(0.1, 0.03, 0.005, 0.0))}
HANDWRITING = {"glyph_height": 16, "distortion": asdict(Distortion(0.2, 0.35, 0.1, 1.5))}
CONVOLUTIONS = {"channels": [32, 64, 128], "blocks": [0, 1, 2]}


class Picture(NamedTuple):
    path: Path
    handwritten: bool


@dataclass(kw_only=True)
class ImageSource(Source):
    box: Box  # what its grid covers, in the pixels of the file


class ImageCodec(Codec[Picture]):
    def __init__(self, document: dict[str, Any]) -> None:
        super().__init__(document)
        self.spellings = [""] * (UNKNOWN + 1) + document["tokens"]
        self.numbers = {token: number for number, token in enumerate(self.spellings)}
        self.tokens, self.bans = len(self.spellings), Bans(self.spellings, END)
        self.cell = 2 ** len(document["channels"])

    @classmethod
    def take(cls, record: Record) -> Picture:
        path = image_path(record)
        open_image(path)  # a bad file fails here, where its record is known
        return Picture(path, record.get("handwritten") is True)

    @classmethod
    def learn(cls, pairs: Iterable[Pair[Picture]], settings: Settings) -> Self:
        if settings.copy:
            raise GentoolError("an image has no words to copy; leave out --copy")
        counts, hands = Counter[str](), Counter[bool]()
        for picture, targets in pairs:
            hands[picture.handwritten] += 1
            counts.update(token for target in targets for token in tokenize(target))
        tokens = [token for token, _ in counts.most_common(settings.vocabulary or MAX_TOKENS)]
        style = HANDWRITING if hands[True] > hands[False] else PRINT
        limit = {"max_source": settings.max_source or MAX_CELLS}
        return cls(style | CONVOLUTIONS | limit | {"tokens": tokens})

    def adapt(self, pairs: Iterable[Pair[Picture]]) -> Self:
        used = {token for _, targets in pairs for target in targets for token in tokenize(target)}
        if new := sorted(used - self.numbers.keys()):
            notify(f"the model can never write {counted(len(new), 'token')}: {' '.join(new[:10])}")
        return self

    def suggest(self) -> Settings:
        return Settings(width=192, layers=1, decoder_layers=3, batch_tokens=4096)

    def prepare(
        self, item: Picture, targets: Sequence[str], chance: random.Random
    ) -> Source | None:
        source = attempt(self._source, item.path)
        return None if isinstance(source, RecordError) else source

    def read(self, record: Record, whole: bool) -> Reading[Source]:
        source = self._source(image_path(record))
        return Reading([source]) if source else Reading([], notes={"blank": True})

    def _source(self, path: Path) -> ImageSource | None:
        if (ink := read_ink(path)) is None:
            return None
        ratio = self.document["glyph_height"] / ink.glyph_height
        height, width = (max(1, round(side * ratio)) for side in ink.pixels.shape)
        size = np.array([height, width]) + 2 * MARGIN
        rows, columns = (-(-size // self.cell)).tolist()
        if rows * columns > self.document["max_source"]:
            raise RecordError(f"{path}: too much in it for one formula; crop it to the formula")
        pixels = np.zeros((rows * self.cell, columns * self.cell), np.uint8)
        pixels[MARGIN : MARGIN + height, MARGIN : MARGIN + width] = ink.resized(height, width)
        left, top = ink.left - MARGIN / ratio, ink.top - MARGIN / ratio
        box = (left, top, left + pixels.shape[1] / ratio, top + pixels.shape[0] / ratio)
        return ImageSource({"source": pixels, "size": size}, rows * columns, box=box)

    def layout(self, source: Source) -> Record:
        assert isinstance(source, ImageSource)
        rows, columns = (side // self.cell for side in source.arrays["source"].shape)
        box = [round(edge, 1) for edge in source.box]
        return {"grid": {"rows": rows, "columns": columns, "box": box}}

    def lengths(self, example: Arrays) -> tuple[int, ...]:
        rows, columns = (side // self.cell for side in example["source"].shape)
        return rows, rows * columns, len(example["target"])

    def longest(self, source: Source) -> int:
        return min(20 + 2 * source.size, 2 * self.max_target)

    def encode(self, text: str, source: Source) -> list[int]:
        return [self.numbers.get(token, UNKNOWN) for token in tokenize(text)]

    def decode(self, tokens: Sequence[int], source: Source) -> str:
        """A formula that was stopped at the limit of length is closed."""
        said = [spelling for token in tokens if (spelling := self.spellings[token])]
        stack = read(said)
        return join(said + (completion(stack) if stack else []))

    def decode_opening(self, tokens: Sequence[int], source: Source) -> str:
        return join(spelling for token in tokens if (spelling := self.spellings[token]))

    def make_encoder(self, architecture: Architecture) -> SourceEncoder:
        channels, blocks = self.document["channels"], self.document["blocks"]
        distortion = Distortion(**self.document["distortion"])
        drawn = [is_drawn(token) for token in self.spellings]
        return ImageEncoder(architecture, channels, blocks, distortion, drawn)

    def constrain(
        self, stepper: Stepper[Any], state: Any, sources: Sequence[Source], search: Search
    ) -> tuple[Stepper[Any], Any]:
        return Balanced(stepper, self.bans), Nesting(state, [])
