"""The text to be summarised, as sentences."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain

from gentool.records import Record, RecordError, verbatim
from gentool.text.accents import Composed
from gentool.text.language import guess_language
from gentool.text.sentences import Span, sentence_spans
from gentool.text.terms import terms

_HAS_WORD = re.compile(r"[^\W_]").search
LONGEST_SENTENCE = 2000  # characters; more is text with no full stops, such as a transcript
_STRETCH = re.compile(r"\S(?:.{0,250}\S(?!\S)|\S{0,250})")


class Document:
    """One text, or several that share a summary. Marks alone, as in "* * *", are no sentence."""

    def __init__(self, texts: Sequence[str], stop_words: bool = True) -> None:
        self.sentences: list[str] = []
        self.parts: list[int] = []  # which text each sentence is from
        self.spans: list[Span] = []  # where it lies there
        self.positions: list[int] = []  # how many sentences come before it there
        self._originals, self._languages, self._stop_words = texts, list[str](), stop_words
        for part, composed in enumerate(map(Composed, texts)):
            self._languages.append(guess_language(composed.text))
            spans = list(_spans(composed.text, self._languages[part]))
            self.sentences += [composed.text[start:end] for start, end in spans]
            self.parts += [part] * len(spans)
            self.spans += [composed.span(*span) for span in spans]
            self.positions += range(len(spans))

    def __len__(self) -> int:
        return len(self.sentences)

    def verbatim(self, index: int) -> str:
        """A sentence in its text's own characters. Those of `sentences` have composed accents."""
        return self._originals[self.parts[index]][slice(*self.spans[index])]

    @cached_property
    def terms(self) -> list[list[str]]:
        return [
            terms(sentence, self._languages[part], self._stop_words)
            for sentence, part in zip(self.sentences, self.parts, strict=True)
        ]

    @cached_property
    def distinct_terms(self) -> list[dict[str, None]]:
        """Not sets, whose order, and so the last digit of a sum over them, changes by run."""
        return list(map(dict.fromkeys, self.terms))

    @cached_property
    def spread(self) -> Counter[str]:
        """How many sentences hold each term."""
        return Counter(chain.from_iterable(self.distinct_terms))

    @cached_property
    def importance(self) -> dict[str, float]:
        """From 0 to 1 for each term: little if it is said once, then levelling off with spread."""
        half = 2 + 0.15 * len(self)
        by_spread = {n: (n - 0.7) / (n - 0.7 + half) for n in set(self.spread.values())}
        return dict(zip(self.spread, map(by_spread.__getitem__, self.spread.values()), strict=True))


def _spans(text: str, language: str) -> Iterator[Span]:
    for start, end in sentence_spans(text, language):
        if end - start > LONGEST_SENTENCE:
            stretches = _STRETCH.finditer(text, start, end)
            yield from (stretch.span() for stretch in stretches if _HAS_WORD(stretch[0]))
        elif _HAS_WORD(text, start, end):
            yield start, end


def document_of(record: Record, stop_words: bool = True) -> Document:
    texts = record.get("text")
    if not isinstance(texts, list):
        return Document([verbatim(record, "text")], stop_words)
    if not all(isinstance(text, str) for text in texts):
        raise RecordError("'text' is not text; give a string or a list of strings")
    return Document(texts, stop_words)
