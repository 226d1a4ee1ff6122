"""Training documents, labelled by the oracle."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gentool.records import GentoolError, Record, targets_of
from gentool.summarize.document import Document, document_of
from gentool.summarize.oracle import Oracle, oracle
from gentool.summarize.selection import Limit


class Lesson(NamedTuple):
    document: Document
    references: list[str]


def lesson_of(record: Record) -> Lesson:
    return Lesson(document_of(record), targets_of(record))


class Labelled:
    """One pass over the lessons that teach something, with a count of those that do not."""

    def __init__(self, lessons: Iterable[Lesson]) -> None:
        self.lessons, self.used, self.skipped = lessons, 0, 0

    def __iter__(self) -> Iterator[tuple[Document, Oracle]]:
        for document, references in self.lessons:
            # A long reference needs more sentences to match it than a news story's three.
            most = max(len(Document([reference])) for reference in references)
            labels = oracle(document, references, Limit(sentences=max(most, 3)))
            self.used += bool(labels.chosen)
            self.skipped += not labels.chosen
            if labels.chosen:
                yield document, labels
        if not self.used:
            raise GentoolError(
                "no 'text' shares a word with its 'target', so there is nothing to learn; "
                "give each text its summary as 'target'"
            )
