"""A collection's passages and terms, in flat arrays."""

import json
import re
import unicodedata
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, count, islice

import numpy as np

from gentool.records import GentoolError
from gentool.records.codec import format_json
from gentool.retrieval.packed import Strings
from gentool.retrieval.passages import Passage
from gentool.retrieval.weights import Method, Postings, Tokens, weigh
from gentool.text.language import guess_language
from gentool.text.terms import terms, words

_LANGUAGE_SAMPLE = 1000  # passages
_ACCENT = re.compile("[\u0300-\u036f]")


@dataclass(frozen=True)
class Index:
    method: Method
    language: str
    vocabulary: Strings  # sorted, so that a term is found without reading them all
    postings: Postings
    tokens: Tokens
    texts: Strings
    sources: Strings  # as JSON, since an id need not be a string
    starts: np.ndarray

    def __len__(self) -> int:
        return len(self.starts)

    def passage(self, place: int) -> Passage:
        return Passage(self.texts[place], json.loads(self.sources[place]), int(self.starts[place]))


def analyse(text: str, method: Method, language: str, stop_words: bool = False) -> list[str]:
    """The terms of a text. A change to them needs a new `store.FORMAT_VERSION`."""
    if method == "bow":
        return words(text)
    if language == "en" and not text.isascii():  # few type the accent of "Beyoncé"
        text = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", text)))
    return terms(text, language, stop_words)


def build_index(passages: Iterable[Passage], method: Method) -> Index:
    """The passages are read once, and kept only in packed form."""
    passages = iter(passages)
    sample = list(islice(passages, _LANGUAGE_SAMPLE))
    votes = Counter(guess_language(passage.text) for passage in sample)
    language = max(votes, key=votes.__getitem__, default="en")
    numbers: dict[str, int] = defaultdict(count().__next__)
    ids, bounds, starts = array("i"), array("q", [0]), array("q")
    sources = []

    def texts() -> Iterator[str]:
        for text, source, start in chain(sample, passages):
            ids.fromlist(list(map(numbers.__getitem__, analyse(text, method, language))))
            bounds.append(len(ids))
            starts.append(start)
            sources.append(format_json(source))
            yield text

    packed = Strings.of(texts())
    if not ids:
        raise GentoolError("the documents hold no words; check --documents")
    vocabulary = sorted(numbers)
    rank = np.argsort([numbers[term] for term in vocabulary]).astype(np.int32)
    in_order = np.frombuffer(ids, np.int32)
    in_order[:] = rank[in_order]
    tokens = Tokens(in_order, np.frombuffer(bounds, np.int64))
    return Index(
        method,
        language,
        Strings.of(vocabulary),
        weigh(tokens, len(vocabulary), method),
        tokens,
        packed,
        Strings.of(sources),
        np.frombuffer(starts, np.int64),
    )
