"""Finding known phrases among a text's words."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Generic, TypeVar

Meaning = TypeVar("Meaning")
Phrase = tuple[str, ...]


class PhraseIndex(Generic[Meaning]):
    """Phrases and what they stand for. Where a phrase comes twice, its first meaning holds."""

    def __init__(self, entries: Iterable[tuple[Phrase, Meaning]]) -> None:
        self._meanings: dict[Phrase, Meaning] = {}
        self._lengths: dict[str, set[int]] = {}
        for phrase, meaning in entries:
            if phrase:
                self._meanings.setdefault(phrase, meaning)
                self._lengths.setdefault(phrase[0], set()).add(len(phrase))

    def find(self, words: Sequence[str]) -> Iterator[tuple[int, int, Meaning]]:
        """Every (first, stop, meaning), overlaps included."""
        for first, word in enumerate(words):
            for length in self._lengths.get(word, ()):
                stop = first + length
                if stop <= len(words) and (phrase := tuple(words[first:stop])) in self._meanings:
                    yield first, stop, self._meanings[phrase]


def longest_first(matches: Iterable[tuple[int, int, Meaning]]) -> list[tuple[int, int, Meaning]]:
    """Matches that do not overlap, in the order of the text. Of two as long, the first wins."""
    taken: set[int] = set()
    kept = []
    for match in sorted(matches, key=lambda match: match[0] - match[1]):
        places = range(match[0], match[1])
        if taken.isdisjoint(places):
            taken.update(places)
            kept.append(match)
    return sorted(kept, key=lambda match: match[0])
