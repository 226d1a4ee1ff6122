"""The frames in which writers set each field's values.

A frame is a value's phrase with the word that governs it: "has a _ customer rating". A network
that has seen few texts mixes frames up ("is a _ customer rating"), and the mixtures are unattested.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from gentool.templates.examples import Example, anchors_of
from gentool.templates.slots import HAS_DIGITS
from gentool.templates.vocabulary import BREAK, FIRST_SLOT, Vocabulary
from gentool.text.english import FUNCTION_WORDS

MIN_USES = 12  # of a field, before its frames are taken to be known
MIN_SHARE = 0.003
_IN_PHRASE = ("a", "the", "its", "their", "of")


def with_frames(vocabulary: Vocabulary, examples: Iterable[Example]) -> Vocabulary:
    counts: dict[str, Counter[str]] = {}
    for example in examples if vocabulary.verbs else ():
        for use, frame in _frames(example, vocabulary):
            counts.setdefault(use, Counter())[frame] += 1
    frames = {
        use: sorted(frame for frame, n in seen.items() if n > max(1, MIN_SHARE * seen.total()))
        for use, seen in sorted(counts.items())
        if seen.total() >= MIN_USES
    }
    return replace(vocabulary, frames=frames)


def uses_known_frames(example: Example, vocabulary: Vocabulary) -> bool:
    known = vocabulary.frames
    return all(frame in known[use] for use, frame in _frames(example, vocabulary) if use in known)


def _frames(example: Example, vocabulary: Vocabulary) -> Iterator[tuple[str, str]]:
    """For each slot: its field and kind of value, and its frame."""
    tokens = example.tokens
    words = [vocabulary.frame_words[token] for token in tokens]  # words[-1] is a stop
    for place, entry in anchors_of(example, vocabulary):
        if entry < FIRST_SLOT:
            continue
        kind = example.kinds[entry]
        key = vocabulary.meanings[kind.field].key
        labels = vocabulary.fields[key].labels
        first, stop = place, place + 1
        while words[first - 1] in _IN_PHRASE or tokens[first - 1] in labels:
            first -= 1
        while tokens[stop] in labels:
            stop += 1
        goes_on = words[stop] == "_" or (
            words[stop].isalpha() and words[stop] not in FUNCTION_WORDS
        )
        frame = _governor(words, tokens, first, vocabulary), *words[first:stop], "..." * goes_on
        yield key + "#" * bool(kind.shape & HAS_DIGITS), " ".join(frame).strip()


def _governor(words: list[str], tokens: tuple[int, ...], first: int, vocabulary: Vocabulary) -> str:
    """The word before a phrase; after "and", the one that governs both sides of it."""
    if words[first - 1] == "and":
        for place in range(first - 2, -1, -1):
            if tokens[place] <= BREAK:
                break
            if words[place] == "with" or words[place] in vocabulary.verbs:
                return words[place] + " and"
    return words[first - 1]
