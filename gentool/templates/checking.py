"""The checks that a text must pass before it is given out."""

from collections.abc import Sequence
from itertools import pairwise

from gentool.facts.flat.reader import FlatReader, Mention
from gentool.templates.examples import Example, Span
from gentool.templates.vocabulary import FIRST_SLOT, UNKNOWN, Meaning, Vocabulary
from gentool.text.tokens import Tokens

MIN_PRECISION = 0.9  # of the reader on a field, for its word to count


def labels_its_values(example: Example, vocabulary: Vocabulary) -> bool:
    """Whether each vague value says what it grades: "an average rating", not "an average pub"."""
    tokens = example.tokens
    places = [-1, *(place for place, token in enumerate(tokens) if vocabulary.is_anchor(token))]
    gaps = [tokens[before + 1 : after] for before, after in pairwise(places)]
    for index, entry in enumerate(example.plan[:-1]):
        meaning = vocabulary.meanings[example.kinds[entry].meaning]
        if tokens[places[index + 1]] in meaning.labelled:
            beside = {*gaps[index], *gaps[index + 1]}
            if beside.isdisjoint([*vocabulary.fields[meaning.key].labels, UNKNOWN]):
                return False
    return True


def reads_true(
    example: Example,
    spans: Sequence[Span],
    text: Tokens,
    mentions: Sequence[Mention],
    vocabulary: Vocabulary,
    reader: FlatReader,
) -> bool:
    """Whether the reader finds each reworded value, and nothing that the table lacks."""
    meanings = [vocabulary.meanings[kind.meaning] for kind in example.kinds]
    held = {meaning.key: meaning.value for meaning in meanings[FIRST_SLOT:]}
    tokens = [
        pair for pair in zip(example.tokens, spans, strict=True) if vocabulary.is_anchor(pair[0])
    ]
    copies: list[tuple[Span, Meaning]] = []
    unread = set()
    for (token, span), entry in zip(tokens, example.plan, strict=True):
        if vocabulary.tokens[token].value:
            unread.add(meanings[entry].key)
        elif entry >= FIRST_SLOT:
            copies.append((span, meanings[entry]))

    for first, stop, key, value in mentions:
        if not _is_checked(key, reader):
            continue
        start, end = text.spans[first][0], text.spans[stop - 1][1]
        copied = [meaning for span, meaning in copies if span.start < end and start < span.end]
        # A copy is right by construction, unless its words make it seem another field's value.
        if any(meaning.key == key or not meaning.value for meaning in copied):
            continue
        if copied or not held.get(key) or not reader.same_value(key, value, held[key]):
            return False
        unread.discard(key)
    return not any(_is_checked(key, reader) for key in unread)


def _is_checked(key: str, reader: FlatReader) -> bool:
    return bool(reader.lexicon.fields[key].values) and reader.precision.get(key, 0) >= MIN_PRECISION
