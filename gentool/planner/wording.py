"""Between tokens and text: small numbers in words, singular and plural, a and an."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from gentool.planner.alignment import Document, Sentence
from gentool.planner.tokens import END, UNSUPPORTED, Token
from gentool.records import Cell
from gentool.text.english import indefinite_article

_PLURAL = re.compile(r"[a-z]{2,}([^\Wsuie]|[^\Wisxh]e)s")  # those that only add an s
_WORDS = "one two three four five six seven eight nine"
_SPELLINGS = {str(number): word for number, word in enumerate(_WORDS.split(), 1)}


@dataclass(frozen=True)
class Wording:
    spelled: list[str]
    """The words before which texts mostly spell a small number out: "six rebounds", "6 FG"."""
    plurals: list[str]
    """The words after counts, which lose their s after 1."""

    @classmethod
    def learn(cls, documents: Sequence[Document]) -> "Wording":
        counts = [
            (cell.value, after, spelled)
            for _, sentences in documents
            for each in sentences
            for cell, after, spelled in zip(
                each.cells, _followers(each.tokens), each.spelled, strict=True
            )
            if cell.value.isdecimal()
        ]
        ones = Counter(after for value, after, _ in counts if value == "1")
        plurals = {w for _, w, _ in counts if _PLURAL.fullmatch(w) and ones[w] <= ones[w[:-1]]}
        votes: Counter[str] = Counter()
        for value, after, spelled in counts:
            if value in _SPELLINGS:
                votes[f"{after}s" if f"{after}s" in plurals else after] += 1 if spelled else -1
        return cls(sorted(+votes), sorted(plurals))

    def generalise(self, document: Document) -> Document:
        """With "1 rebound" as "1 rebounds", so that a sentence suits any count."""
        return document._replace(sentences=list(map(self._generalised, document.sentences)))

    def render(
        self, tokens: Sequence[Token], cells: Sequence[Cell], names: Mapping[Token, str]
    ) -> str:
        values = (
            _SPELLINGS.get(cell.value, cell.value) if after in self.spelled else cell.value
            for cell, after in zip(cells, _followers(tokens), strict=True)
        )
        parts: list[str] = []
        is_one = False
        for token in tokens:
            text = next(values) if token.says_cell else names.get(token, token.text)
            if is_one and token.kind == "word" and text in self.plurals:
                text = text[:-1]
            is_one = token.says_cell and text in ("1", "one")
            if token.kind != "word" and parts and parts[-1] in (" a", " an"):
                parts[-1] = f" {indefinite_article(text)}"
            parts.append(" " * token.spaced + text)
        return "".join(parts).strip()

    def _generalised(self, sentence: Sentence) -> Sentence:
        tokens, cells = list(sentence.tokens), iter(sentence.cells)
        for place, (token, after) in enumerate(pairwise(sentence.tokens)):
            plural = after.text if after.text in self.plurals else f"{after.text}s"
            is_one = token.says_cell and next(cells).value == "1"
            if after.kind == "word" and plural in self.plurals:
                if is_one:
                    tokens[place + 1] = after._replace(text=plural)
                elif token.kind == "word" and token.text in ("a", "an", "no"):
                    tokens[place] = UNSUPPORTED  # "a steal" is a count that the reader missed
        return sentence._replace(tokens=tokens)


def _followers(tokens: Sequence[Token]) -> Iterator[str]:
    return (after.text for token, after in pairwise([*tokens, END]) if token.says_cell)
