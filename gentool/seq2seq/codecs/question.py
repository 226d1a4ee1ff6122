"""A question and its context as the source: answering as translation."""

from collections.abc import Collection, Sequence
from typing import Any

from gentool.records import Record, text_of
from gentool.search.writer import Reading
from gentool.seq2seq.codecs.codec import Pair, Source
from gentool.seq2seq.codecs.spelling import Position
from gentool.seq2seq.codecs.text import MAX_DOCUMENT
from gentool.seq2seq.codecs.verbal import VerbalCodec
from gentool.seq2seq.settings import Settings
from gentool.text.pieces import PAD, SEPARATOR

Question = tuple[str, str]  # with its context


class QuestionCodec(VerbalCodec[Question]):
    @classmethod
    def take(cls, record: Record) -> Question:
        return text_of(record, "question"), text_of(record, "context")

    @classmethod
    def wording(cls, item: Question) -> str:
        return " ".join(item)

    @classmethod
    def survey(cls, pairs: Sequence[Pair[Question]], settings: Settings) -> dict[str, Any]:
        return {"max_source": settings.max_source or MAX_DOCUMENT}

    def lay_out(self, item: Question, hidden: Collection[str] = ()) -> Source:
        positions: list[Position] = []
        own: dict[str, int] = {}
        self.add_text(item[0], positions, own, hidden)
        positions.append((SEPARATOR, PAD, PAD))
        self.add_text(item[1], positions, own, hidden)
        return self.finish(positions, own)

    def read(self, record: Record, whole: bool) -> Reading[Source]:
        source = self.lay_out(self.take(record))
        return Reading([source], notes={"truncated": True} if source.truncated else {})
