"""A text as the source, to translate or to summarise."""

import random
from collections.abc import Collection, Sequence
from typing import Any

from gentool.records import Record, text_of
from gentool.search.parts import SUMMARY_SHARE, by_sentence, by_window
from gentool.search.writer import Decoding, Reading
from gentool.seq2seq.codecs.codec import Pair, Source
from gentool.seq2seq.codecs.spelling import Position
from gentool.seq2seq.codecs.verbal import VerbalCodec
from gentool.seq2seq.settings import Settings
from gentool.text.sentences import sentence_spans

MAX_SENTENCE, MAX_DOCUMENT = 256, 400  # tokens
TRANSLATING = Decoding(length_penalty=1.5, margin=1.5)


class TextCodec(VerbalCodec[str]):
    def __init__(self, document: dict[str, Any]) -> None:
        super().__init__(document)
        if not document["summarises"]:
            self.decoding = TRANSLATING

    @classmethod
    def take(cls, record: Record) -> str:
        return text_of(record, "text")

    @classmethod
    def wording(cls, item: str) -> str:
        return item

    @classmethod
    def survey(cls, pairs: Sequence[Pair[str]], settings: Settings) -> dict[str, Any]:
        some = [(text, target) for text, own in pairs[:: len(pairs) // 500 + 1] for target in own]
        given, said = (sum(len(pair[side].encode()) for pair in some) for side in (0, 1))
        summarises = said < SUMMARY_SHARE * given
        single = sum(len(sentence_spans(text)) <= 1 for text, _ in some) >= 0.9 * len(some)
        return {
            "summarises": summarises,
            "single_sentences": single,
            "max_source": settings.max_source or (MAX_DOCUMENT if summarises else MAX_SENTENCE),
        }

    def lay_out(self, item: str, hidden: Collection[str] = ()) -> Source:
        positions: list[Position] = []
        own: dict[str, int] = {}
        self.add_text(item, positions, own, hidden)
        return self.finish(positions, own)

    def prepare(self, item: str, targets: Sequence[str], chance: random.Random) -> Source | None:
        """Half a source still teaches summarising, but would teach a translator to invent."""
        source = super().prepare(item, targets, chance)
        return None if source and source.truncated and not self.document["summarises"] else source

    def read(self, record: Record, whole: bool) -> Reading[Source]:
        text = self.take(record)
        source = self.lay_out(text)
        if source.size == 1:
            return Reading([])
        if whole:
            return Reading([source], notes={"truncated": True} if source.truncated else {})
        limit = min(self.document["max_source"], int(1.25 * self.document["longest_source"]) + 5)
        fits = source.size <= limit + 1 and not source.truncated
        if self.document["summarises"]:
            if fits:
                return Reading([source])
            windows = by_window(text, self._size, limit)
            return Reading(list(map(self.lay_out, windows)), notes={"windows": len(windows)})
        # A model that has only seen single sentences would drop or garble a second one.
        if fits and not (self.document["single_sentences"] and sentence_spans(text)[1:]):
            return Reading([source])
        sentences, gaps = by_sentence(text, self._size, limit)
        return Reading(list(map(self.lay_out, sentences)), gaps)

    def _size(self, text: str) -> int:
        source = self.lay_out(text)
        return source.size - 1 + source.truncated
