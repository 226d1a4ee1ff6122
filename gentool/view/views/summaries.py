"""Chosen sentences in their documents, from `summarize-extract`."""

from pydantic import NonNegativeInt

from gentool.records import Record, RecordError
from gentool.view.cards import Card, Figure, Shape, View, figure, references, tags
from gentool.view.marks import Span, cut


class Sentence(Span):
    score: float | None = None
    document: NonNegativeInt = 0


class Summarised(Shape):
    text: str | list[str]
    sentences: list[Sentence]


def _card(record: Record) -> Card | None:
    if "sentences" not in record:
        return None
    summary = Summarised.model_validate(record)
    texts = [summary.text] if isinstance(summary.text, str) else summary.text
    if any(sentence.document >= len(texts) for sentence in summary.sentences):
        raise RecordError("a sentence is in a document that 'text' does not have")
    documents = []
    for place, text in enumerate(texts):
        chosen = [sentence for sentence in summary.sentences if sentence.document == place]
        sentences = [{"text": text[s.start : s.end], "score": s.score} for s in chosen]
        documents.append({"runs": cut(text, chosen), "sentences": sentences})
    return {
        "documents": documents,
        "length": sum(map(len, texts)),
        "kept": sum(sentence.end - sentence.start for sentence in summary.sentences),
        "references": references(record),
        "tags": tags({"empty": not summary.sentences}),
    }


def _figures(cards: list[Card]) -> list[Figure]:
    kept, length = (sum(card[key] for card in cards) for key in ("kept", "length"))
    share = f"{kept / max(length, 1):.0%}", "of the text kept"
    return [figure(len(cards), "summary", "summaries"), share]


SUMMARIES = View("summaries", "Summaries", _card, _figures)
