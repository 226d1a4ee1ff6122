"""What the codecs share whose sources and targets are both words."""

import random
from abc import abstractmethod
from collections.abc import Collection, Iterable, Sequence
from copy import copy
from functools import partial
from typing import Any, Self

import numpy as np

from gentool.records import Record
from gentool.search.inspection import pieces
from gentool.seq2seq.codecs.codec import Codec, Item, Pair, Source
from gentool.seq2seq.codecs.spelling import Position, Spelling, words_in
from gentool.seq2seq.networks.encoders import SourceEncoder, TokenEncoder
from gentool.seq2seq.settings import Architecture, Settings
from gentool.text.pieces import END, PAD, Pieces
from gentool.text.sampling import sample

COPIED_SHARE = 0.35  # of a target's letters, above which a model copies by default
SURVEYED = 3000  # pairs
VOCABULARY = ("source_pieces", "target_pieces", "fields", "quoted", "condition")
# How often training hides a copied word, as if it were unknown, so that new names come out too.
HIDE_NAME, HIDE_WORD = 0.2, 0.02


class VerbalCodec(Codec[Item]):
    """With copying, both sides share one vocabulary. Without, each has its own."""

    def __init__(self, document: dict[str, Any]) -> None:
        super().__init__(document)
        self.copies: bool = document["copies"]
        self.target = Pieces(document["target_pieces"])
        self.source = self.target if self.copies else Pieces(document["source_pieces"])
        self.spelling, self.tokens = Spelling(self.target), len(self.target)

    @classmethod
    @abstractmethod
    def wording(cls, item: Item) -> str:
        """All the words of a source."""

    @classmethod
    @abstractmethod
    def survey(cls, pairs: Sequence[Pair[Item]], settings: Settings) -> dict[str, Any]:
        """This kind's own part of the document, from a sample of the corpus."""

    @abstractmethod
    def lay_out(self, item: Item, hidden: Collection[str] = ()) -> Source:
        """The item as positions, cut to the document's `max_source`."""

    @classmethod
    def learn(cls, pairs: Iterable[Pair[Item]], settings: Settings) -> Self:
        some, stride = sample(pairs, cls._characters)
        sources = [cls.wording(item) for item, _ in some]
        targets = [target for _, own in some for target in own]
        characters = stride * sum(map(len, sources + targets))
        most = 4000 if characters < 20e6 else 8000 if characters < 400e6 else 16000
        copies = cls.wants_copying(some) if settings.copy is None else settings.copy
        sides = {"target": sources + targets} if copies else {"source": sources, "target": targets}
        document = {"copies": copies} | {
            f"{side}_pieces": Pieces.learn(texts, settings.vocabulary or most).document
            for side, texts in sides.items()
        }
        return cls(document | cls.survey(some, settings))._measured(some)

    def adapt(self, pairs: Iterable[Pair[Item]]) -> Self:
        return self._measured(sample(pairs, self._characters)[0])

    def vocabulary(self) -> dict[str, Any]:
        return {key: part for key, part in self.document.items() if key in VOCABULARY}

    def suggest(self) -> Settings:
        return Settings(copy=self.copies)

    def prepare(self, item: Item, targets: Sequence[str], chance: random.Random) -> Source | None:
        hidden = {
            word
            for word in (dict.fromkeys(words_in(" ".join(targets))) if self.copies else ())
            if chance.random() < (HIDE_WORD if word.islower() else HIDE_NAME)
        }
        source = self.lay_out(item, hidden)
        return source if source.size > 1 else None

    def longest(self, source: Source) -> int:
        most = min(self.document["stretch"] * (source.size + 5), self.document["longest_target"])
        return int(1.25 * most) + 5

    def encode(self, text: str, source: Source) -> list[int]:
        return self.spelling.encode(text, source.words) if self.copies else self.target.encode(text)

    def decode(self, tokens: Sequence[int], source: Source) -> str:
        if self.copies:
            return self.spelling.decode(tokens, source.words)
        return self.target.decode(tokens)

    def layout(self, source: Source) -> Record:
        tokens = source.arrays["source"][:-1, 0].tolist()
        own = partial(self.decode, source=source) if self.copies else self.source.decode
        texts = ({"text": text} for text in pieces(tokens, own))
        return {"source": [*texts, {"text": "", "end": True}]}

    def make_encoder(self, architecture: Architecture) -> SourceEncoder:
        return TokenEncoder(architecture, None if self.copies else len(self.source))

    def add_text(
        self, text: str, positions: list[Position], own: dict[str, int], hidden: Collection[str]
    ) -> None:
        if self.copies:
            self.spelling.read(text, positions, own, hidden)
        else:
            positions += [(token, PAD, PAD) for token in self.source.encode(text)]

    def finish(self, positions: list[Position], own: dict[str, int]) -> Source:
        """The source of these positions, which ends in END."""
        limit = self.document["max_source"]
        array = np.array([*positions[:limit], (END, PAD, PAD)], np.int32)
        words = {position: word for word, position in own.items() if position < limit}
        array = array if self.copies else array[:, :1]
        return Source({"source": array}, len(array), words, len(positions) > limit)

    def _measured(self, pairs: Sequence[Pair[Item]]) -> Self:
        """A copy that knows how long sources and targets are, these as well as earlier ones."""
        by_size = sorted(pairs, key=self._characters, reverse=True)
        sizes = [
            self.lengths(example)
            for item, targets in by_size[:100] + by_size[:: len(by_size) // SURVEYED + 1]
            for example in self.examples(self.lay_out(item), targets)
        ]
        found: dict[str, list[float]] = {
            "longest_source": [source for source, _ in sizes],
            "longest_target": [target for _, target in sizes],
            "stretch": [round(target / (source + 5), 2) for source, target in sizes],
        }
        measured = copy(self)
        measured.document = self.document | {
            key: max([self.document.get(key, 1), *values]) for key, values in found.items()
        }
        return measured

    @classmethod
    def _characters(cls, pair: Pair[Item]) -> int:
        return len(cls.wording(pair[0])) + sum(map(len, pair[1]))

    @classmethod
    def wants_copying(cls, pairs: Sequence[Pair[Item]]) -> bool:
        copied = total = 0
        for item, targets in pairs[:: len(pairs) // SURVEYED + 1]:
            given, said = set(words_in(cls.wording(item))), words_in(" ".join(targets))
            copied += sum(len(word) for word in said if word in given)
            total += sum(map(len, said))
        return copied > COPIED_SHARE * total
