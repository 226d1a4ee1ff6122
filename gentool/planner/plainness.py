"""Telling the sentences that only state their cells from those that slip in something more.

"returned from illness to score 12" has no false name or number, but is true of one day alone. Such
claims give themselves away by wording that other texts do not share, or by a few English words.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from gentool.planner.alignment import Document, Sentence
from gentool.planner.tokens import is_sound
from gentool.text.tokens import words_of

MIN_SENTENCES = 3
"""That must share each pair of neighbouring words."""
MIN_SHARE = 0.005
"""Of the sentences that begin with one field, that must use a word. Less is too little evidence of
what it claims."""
# No cell can bear these out: they speak of other entities or other times, or pass judgement.
BEYOND_CELLS = frozenset(
    """
    only lone other others another both each every all either neither next behind
    again still continued continues remain remains recent recently usual rare former last previous
    straight consecutive debut career season year month week ever never
    good nice solid strong great huge big fine impressive efficient productive modest quiet bright
    poor bad weak struggled really well near nearly almost key difference despite
    """.split()  # noqa: SIM905
)


class Plainness:
    def __init__(self, documents: Sequence[Document]) -> None:
        sentences = [each for document in documents for each in document.sentences if each.cells]
        self._pairs = Counter(pair for each in sentences for pair in set(pairwise(_outline(each))))
        sound = [each for each in sentences if is_sound(each.cells, each.tokens)]
        sorts = Counter(each.cells[0].key for each in sound)
        uses = Counter((each.cells[0].key, word) for each in sound for word in set(_outline(each)))
        self._common = {
            (key, word) for (key, word), n in uses.items() if n >= MIN_SHARE * sorts[key]
        }
        fields = Counter(key for each in sentences for key in {cell.key for cell in each.cells})
        company = Counter(
            (key, word)
            for each in sentences
            for key in {cell.key for cell in each.cells}
            for word in _beyond_cells(each)
        )
        # A word that most sentences about a field have is how that field is said: "last year".
        self._usual = {(key, word) for (key, word), n in company.items() if 2 * n > fields[key]}

    def mark(self, document: Document) -> Document:
        marked = [each._replace(plain=self._holds(each)) for each in document.sentences]
        return document._replace(sentences=marked)

    def _holds(self, sentence: Sentence) -> bool:
        return (
            is_sound(sentence.cells, sentence.tokens)
            and all((sentence.cells[0].key, word) in self._common for word in _outline(sentence))
            and all(self._pairs[pair] >= MIN_SENTENCES for pair in pairwise(_outline(sentence)))
            and all(
                any((cell.key, word) in self._usual for cell in sentence.cells)
                for word in _beyond_cells(sentence)
            )
        )


def _outline(sentence: Sentence) -> list[str]:
    return [""] + [
        token.text.lower() if token.kind == "word" else f"<{token.kind}>"
        for token in sentence.tokens
    ]


def _beyond_cells(sentence: Sentence) -> set[str]:
    words = (token.text for token in sentence.tokens if token.kind == "word")
    return {part for word in words for part in words_of(word) if part in BEYOND_CELLS}
