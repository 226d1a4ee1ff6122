"""Building the vocabulary from an aligned corpus."""

from collections.abc import Mapping, Sequence

from gentool.templates.corpus.alignment import Alignment
from gentool.templates.corpus.binding import NEUTRAL, bind_words
from gentool.templates.corpus.counts import Counts
from gentool.templates.corpus.wordings import labelled_anchors, sayable_anchors
from gentool.templates.vocabulary import (
    BREAK,
    END,
    FIRST_TOKENS,
    OTHER_WORDS,
    Field,
    Meaning,
    Token,
    Vocabulary,
)
from gentool.text.english import FUNCTION_WORDS
from gentool.text.grammar import find_verbs

MIN_REPEAT_SHARE = 0.05  # of a field's texts that name it twice, before generation may
MIN_NEUTRAL_RATE = 1 / 4000  # uses in a text, for generation to use a neutral word
MIN_TOKEN_RATE = 1 / 400  # and for a word that it cannot use to have a token


def build_vocabulary(
    corpus: Sequence[Alignment], categories: Mapping[str, Sequence[str]]
) -> Vocabulary:
    """`categories` holds the values of the fields that have only a few."""
    counts = Counts(corpus, categories)
    names = dict(sorted(counts.names.items()))
    values = [(key, value) for key in names for value in ("", *categories.get(key, ()))]
    anchors = sayable_anchors(counts, values)
    usable = {token for tokens in anchors.values() for token in tokens}
    english = _is_english(counts)
    verbs = sorted(find_verbs(counts.sentences)) if english else []
    bindings = bind_words(counts, usable, verbs)
    labelled = labelled_anchors(counts, {key: bound.labels for key, bound in bindings.items()})

    neutral = {w for w in NEUTRAL if counts.words[w] >= max(2, MIN_NEUTRAL_RATE * len(corpus))}
    words = neutral.union(*(bound.leading | bound.trailing for bound in bindings.values()))
    sayable = [*FIRST_TOKENS, *map(Token, sorted(words)), *sorted(usable)]
    rest = {Token(w) for w, n in counts.words.items() if n >= max(3, MIN_TOKEN_RATE * len(corpus))}
    rest |= {token for _, token in counts.said if not token.value}
    rest |= {Token(OTHER_WORDS, key) for key in categories}
    tokens = [*sayable, *sorted(rest - set(sayable))]
    ids = {token: index for index, token in enumerate(tokens)}

    def word_ids(words: set[str]) -> list[int]:
        return sorted(ids[Token(word)] for word in words)

    meanings = [Meaning("", "", "", False, [stop], []) for stop in (END, BREAK)]
    meanings += [
        Meaning(
            *value,
            counts.speller.value(*value),
            required=bool(anchors[value]) and counts.is_usually_said(value),
            anchors=[ids[token] for token in anchors[value]],
            labelled=[ids[token] for token in anchors[value] if (value, token) in labelled],
        )
        for value in values
    ]
    repeats = {k for k in names if counts.repeated[k] > MIN_REPEAT_SHARE * counts.held[k, ""]}
    repeats -= categories.keys()
    fields = {
        key: Field(
            names[key],
            word_ids(bound.leading),
            word_ids(bound.trailing),
            word_ids(bound.labels),
            key in repeats,
            key not in counts.not_numbers,
        )
        for key, bound in sorted(bindings.items())
    }
    return Vocabulary(
        tokens,
        [counts.speller.spelling(token) for token in sayable],
        word_ids(neutral),
        meanings,
        fields,
        counts.speller.capitalises,
        english,
        has_cells=any(slot.parent for alignment in corpus for slot in alignment.slots),
        verbs=verbs,
    )


def _is_english(counts: Counts) -> bool:
    function_words = sum(counts.words[word] for word in FUNCTION_WORDS - {"a", "an", "in"})
    return function_words > 0.1 * counts.words.total()
