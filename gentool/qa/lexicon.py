"""What a reader that starts from nothing is told about each word."""

import math
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np

from gentool.text.language import guess_language
from gentool.text.sentences import sentence_spans
from gentool.text.terms import terms
from gentool.text.tokens import fold, tokenize

UNKNOWN = 1  # 0 is padding
RARITIES = 12


class Column(IntEnum):
    # Embedded. The affixes and the shape stand in for a word that the vocabulary lacks.
    WORD, PREFIX, SUFFIX, SHAPE, RARITY = range(5)
    # Compared between question and context: hashes of ever looser spellings.
    CASED, FOLDED, STEM, OPENING = range(5, 9)
    SENTENCE = 9


class Words(NamedTuple):
    features: np.ndarray  # [tokens, columns]
    spans: list[tuple[int, int]]


class Lexicon:
    def __init__(self, counts: dict[str, int], texts: int, language: str, buckets: int) -> None:
        """`counts` says in how many of the `texts` each word of the vocabulary was."""
        self.counts, self.texts, self.language, self.buckets = counts, texts, language, buckets
        self.numbers = {word: number for number, word in enumerate(counts, UNKNOWN + 1)}
        self._features = lru_cache(maxsize=2**18)(self._describe)

    @classmethod
    def learn(
        cls, contexts: Sequence[str], questions: Iterable[str], size: int, buckets: int
    ) -> Self:
        counts: Counter[str] = Counter()
        for text in contexts:
            counts.update(dict.fromkeys(tokenize(text).words, 1))
        asked = Counter(word for text in questions for word in tokenize(text).words)
        # "whom" belongs in the vocabulary, though few contexts have it.
        common = dict((counts + Counter({w: n // 10 for w, n in asked.items()})).most_common(size))
        languages = Counter(map(guess_language, contexts[:1000]))
        kept = {word: count for word, count in common.items() if count > 1}
        return cls(kept, len(contexts), languages.most_common(1)[0][0], buckets)

    def __len__(self) -> int:
        return len(self.numbers) + UNKNOWN + 1

    def __call__(self, text: str) -> Words:
        spans = tokenize(text).spans
        rows = b"".join([self._features(text[start:end]) for start, end in spans])
        features = np.frombuffer(bytearray(rows), np.int32).reshape(-1, len(Column))
        ends = [end for _, end in sentence_spans(text)]
        features[:, Column.SENTENCE] = np.searchsorted(ends, [end for _, end in spans])
        return Words(features, spans)

    def _describe(self, word: str) -> bytes:
        folded = fold(word)
        stem = "".join(terms(folded, self.language, stop_words=False)) or folded
        share = self.counts.get(folded, 1) / (self.texts + 1)
        rarity = min(max(round(-math.log(share)), 0), RARITIES - 1)
        parts = (f"<{folded[:3]}", f"{folded[-3:]}>", _shape(word))
        row = [self.numbers.get(folded, UNKNOWN), *(_hash(part) % self.buckets for part in parts)]
        row += [rarity, *map(_hash, (word, folded, stem, folded[:4])), 0]
        return np.array(row, np.int32).tobytes()


def _shape(word: str) -> str:
    """For example "Xxx" for Paris and "9999" for 1858."""
    marks = (
        "9" if c.isdigit() else "X" if c.isupper() else "x" if c.isalpha() else c for c in word
    )
    return re.sub(r"([xX])\1\1+", r"\1\1", "".join(marks))[:8]


def _hash(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace")) >> 1
