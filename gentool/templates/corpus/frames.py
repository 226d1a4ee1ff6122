"""The frames in which writers set each field's values.

A frame is a value's phrase with the word that governs it: "has a _ customer rating". A network
that has seen few texts mixes frames up ("is a _ customer rating"), and the mixtures are unattested.
"""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from gentool.templates.examples import Example, anchors_of, clauses_of
from gentool.templates.slots import HAS_DIGITS
from gentool.templates.vocabulary import BREAK, FIRST_SLOT, Vocabulary
from gentool.text.english import FUNCTION_WORDS

MIN_USES = 12  # of a field, before its frames are taken to be known
MIN_SHARE = 0.003
MIN_CLOSED = 0.93
_IN_PHRASE = ("a", "the", "its", "their", "of")


def with_frames(vocabulary: Vocabulary, examples: Iterable[Example]) -> Vocabulary:
    counts: dict[str, Counter[str]] = {}
    for example in examples:
        clauses = clauses_of(example, vocabulary)
        for place, use, frame in _frames(example, vocabulary):
            if clauses[place].is_sayable and clauses[place + 1].is_sayable:
                counts.setdefault(use, Counter())[frame] += 1
    frames = {
        use: sorted(frame for frame, n in seen.items() if n > max(1, MIN_SHARE * seen.total()))
        for use, seen in sorted(counts.items())
        if seen.total() >= MIN_USES
    }
    # The share of uses outside the known frames estimates how often a sound text needs a new one.
    known = {use: sum(counts[use][frame] for frame in listed) for use, listed in frames.items()}
    closed = (use for use in frames if known[use] >= MIN_CLOSED * counts[use].total())
    return replace(vocabulary, frames=frames, only_frames={u: sorted(counts[u]) for u in closed})


def fits_frames(
    example: Example,
    vocabulary: Vocabulary,
    known: Mapping[str, Sequence[str]],
    given: Container[int] = (),
) -> bool:
    """Whether each frame is `known` for its field and kind of value, where any are.

    At the places in the plan whose wording was `given`, a frame may also be entirely new.
    """
    for place, use, frame in _frames(example, vocabulary):
        other_kind = use.removesuffix("#") if use.endswith("#") else f"{use}#"
        is_new = place in given and frame not in known.get(other_kind, ())
        if use in known and frame not in known[use] and not is_new:
            return False
    return True


def _frames(example: Example, vocabulary: Vocabulary) -> Iterator[tuple[int, str, str]]:
    """For each slot: its place in the plan, its field ("#" if it has digits), and its frame."""
    tokens = example.tokens
    words = [vocabulary.frame_words[token] for token in tokens]  # words[-1] is a stop
    for number, (place, entry) in enumerate(anchors_of(example, vocabulary)):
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
        is_content = words[stop].isalpha() and words[stop] not in FUNCTION_WORDS
        sequel = "_" if words[stop] == "_" else "..." * is_content
        frame = _governor(words, tokens, first, vocabulary), *words[first:stop], sequel
        yield number, key + "#" * bool(kind.shape & HAS_DIGITS), " ".join(frame).strip()


def _governor(words: list[str], tokens: tuple[int, ...], first: int, vocabulary: Vocabulary) -> str:
    """The word before a phrase; after "and", the one that governs both sides of it."""
    if words[first - 1] == "and":
        for place in range(first - 2, -1, -1):
            if tokens[place] <= BREAK:
                break
            if words[place] == "with" or words[place] in vocabulary.verbs:
                return words[place]
    return words[first - 1]
