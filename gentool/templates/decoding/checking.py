"""The checks that a text must pass before it is given out."""

from collections.abc import Container, Iterator, Sequence
from itertools import pairwise

from gentool.facts.flat.reader import FlatReader, Mention
from gentool.templates.decoding.guide import PIN
from gentool.templates.examples import Example, Span, anchors_of
from gentool.templates.slots import HAS_THE
from gentool.templates.vocabulary import END, FIRST_SLOT, Meaning, Vocabulary
from gentool.text.english import YES_OR_NO
from gentool.text.grammar import QUALITY, THE_VALUE, VALUE, is_sound
from gentool.text.tokens import Tokens, words_of

MIN_PRECISION = 0.9  # of the reader on a field, for its word to count


def unlabelled(example: Example, vocabulary: Vocabulary) -> Iterator[Meaning]:
    """The values that lack the word that says what they are: "an average pub", for a rating."""
    tokens, anchors = example.tokens, anchors_of(example, vocabulary)
    edges = [-1, *(place for place, _ in anchors)]
    for before, (place, entry), after in zip(edges, anchors, edges[2:], strict=False):
        meaning = vocabulary.meanings[example.kinds[entry].meaning]
        if tokens[place] in meaning.labelled:
            labels = {PIN, *vocabulary.fields[meaning.key].labels}
            if labels.isdisjoint(tokens[before + 1 : after]):
                yield meaning


def is_grammatical(example: Example, vocabulary: Vocabulary) -> bool:
    entries, sentence = iter(example.plan), []
    for token in example.tokens if vocabulary.verbs else ():
        if not vocabulary.is_anchor[token]:
            sentence.append(vocabulary.tokens[token].text)
        elif (entry := next(entries)) >= FIRST_SLOT:
            wording, _, value = vocabulary.tokens[token]
            if value and any(word in vocabulary.verbs for word in words_of(wording)):
                sentence += words_of(wording)  # "keyboard is backlit" brings its own verb
            elif vocabulary.meanings[example.kinds[entry].meaning].value.lower() in YES_OR_NO:
                sentence.append(QUALITY)
            else:
                sentence.append(THE_VALUE if example.kinds[entry].shape & HAS_THE else VALUE)
        elif is_sound(sentence, vocabulary.verbs, vocabulary.label_words):
            sentence = []
        else:
            return False
    return True


def has_known_pairs(example: Example, vocabulary: Vocabulary, given: Container[int] = ()) -> bool:
    """Whether writers put its words side by side, outside the gaps whose wording was `given`."""
    place = 0
    for token, follower in pairwise((END, *example.tokens)):
        if place not in given and not vocabulary.may_follow(token, follower):
            return False
        place += vocabulary.is_anchor[follower]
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
    copies: list[tuple[Span, Meaning]] = []
    unread = set()
    for place, entry in anchors_of(example, vocabulary):
        if vocabulary.tokens[example.tokens[place]].value:
            unread.add(meanings[entry].key)
        elif entry >= FIRST_SLOT:
            copies.append((spans[place], meanings[entry]))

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
