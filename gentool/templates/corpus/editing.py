"""Editing training texts into ones that generation is allowed to write, and will need to."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, starmap

from gentool.templates.corpus.frames import fits_frames
from gentool.templates.decoding.checking import has_known_pairs, is_grammatical, unlabelled
from gentool.templates.examples import Clause, Example, clauses_of, from_clauses, without_unsaid
from gentool.templates.vocabulary import END, FIRST_SLOT, UNKNOWN, Vocabulary
from gentool.text.grammar import can_shorten, phrase_end


def without_padding(texts: Sequence[Example], vocabulary: Vocabulary) -> list[Example]:
    """Each gap that may not be said gives way to a shorter one that writers use in its place.

    A model that had learned "with free parking" would set out on it, and be stuck after "with".
    """
    split = [clauses_of(text, vocabulary) for text in texts]
    sayable: defaultdict[tuple[int, int], Counter[tuple[int, ...]]] = defaultdict(Counter)
    for clause in (clause for clauses in split for clause in clauses if clause.is_sayable):
        sayable[clause.before, clause.anchor][clause.words] += 1
    rivals = {
        ends: [words for words, n in gaps.most_common(30) if n > 1]
        for ends, gaps in sayable.items()
    }

    def spelled(words: tuple[int, ...]) -> list[str]:
        return [vocabulary.tokens[word].text for word in words]

    def plainer(words: tuple[int, ...]) -> tuple[int, ...]:
        """As "a lovely old pub" becomes "a pub", where those two words may never be said."""
        marks = "".join(_mark(word, vocabulary) for word in words)
        cuts = {i for run in re.finditer("(?<=a)x+(?=w)", marks) for i in range(*run.span())}
        return tuple(word for place, word in enumerate(words) if place not in cuts)

    def shortened(earlier: Clause, clause: Clause) -> Clause:
        # In "a Swiss skier", the value only describes the word after it, so that word must stay.
        describes = spelled(earlier.words[-1:]) in (["a"], []) and earlier.entry >= FIRST_SLOT
        if clause.is_sayable or (describes and phrase_end(spelled(clause.words), vocabulary.verbs)):
            return clause
        options = (
            words
            for words in rivals.get((clause.before, clause.anchor), ())
            if can_shorten(spelled(clause.words), spelled(words), vocabulary.verbs)
        )
        return clause._replace(words=max(options, key=len, default=plainer(clause.words)))

    return [
        from_clauses(text.kinds, [*starmap(shortened, pairwise([clauses[-1], *clauses]))])
        for text, clauses in zip(texts, split, strict=True)
    ]


def _mark(word: int, vocabulary: Vocabulary) -> str:
    """A letter for the article, a neutral word, one that may never be said, or a bound word."""
    if word in vocabulary.neutral:
        return "a" if vocabulary.tokens[word].text == "a" else "n"
    return "x" if word == UNKNOWN or word >= len(vocabulary.spellings) else "w"


def with_a_slot_less(
    texts: Sequence[Example], vocabulary: Vocabulary, count: int, seed: int
) -> list[Example]:
    """Up to `count` texts with a clause cut out, where what is left is sound.

    Without them, a model whose training tables were all full could not mend a joint.
    """
    rng, shorter = random.Random(seed), list(texts)
    for text in rng.choices(texts, k=count if vocabulary.verbs else 0):
        text = rng.choice(shorter) if rng.random() < 0.3 else text
        clauses = clauses_of(text, vocabulary)
        place = rng.choice([i for i, clause in enumerate(clauses) if clause.entry >= FIRST_SLOT])
        for words in _joints(text, clauses, place, vocabulary):
            joint = clauses[place + 1]._replace(words=words)
            cut = without_unsaid(
                from_clauses(text.kinds, [*clauses[:place], joint, *clauses[place + 2 :]])
            )
            if _is_sound(cut, vocabulary):
                shorter.append(cut)
                break
    return shorter[len(texts) :]


def _joints(
    text: Example, clauses: list[Clause], place: int, vocabulary: Vocabulary
) -> Iterator[tuple[int, ...]]:
    """The ways to close the hole that a clause leaves, from its own words and its neighbour's."""
    before = text.kinds[clauses[place - 1].entry].field if place else END
    trailing, own = vocabulary.split_gap(clauses[place].words, before)
    _, following = vocabulary.split_gap(
        clauses[place + 1].words, text.kinds[clauses[place].entry].field
    )
    yield trailing + following  # "a pub (near X) with a"
    yield trailing + own + following  # "is a (wool) scarf"
    yield trailing + own[:1] + following[1:]  # "with (X and) a"
    yield trailing + own[:1] + following[2:]  # "It (has X and) is"


def _is_sound(text: Example, vocabulary: Vocabulary) -> bool:
    clauses = clauses_of(text, vocabulary)
    return (
        all(clause.is_sayable for clause in clauses)
        and all(c.before >= FIRST_SLOT or c.entry >= FIRST_SLOT for c in clauses)
        and has_known_pairs(text, vocabulary)
        and is_grammatical(text, vocabulary)
        and fits_frames(text, vocabulary, vocabulary.frames)
        and not any(unlabelled(text, vocabulary))
    )
