"""Words that suit some of a field's values, but not others.

Writers say "a rating of 3 out of 5" and "a high rating", and seldom the other way about. A template
learned beside one value must give way beside another.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from gentool.templates.examples import Example, anchors_of, clauses_of
from gentool.templates.slots import WHOLE
from gentool.templates.vocabulary import BREAK, END, FIRST_SLOT, Meaning, Vocabulary
from gentool.text.english import FUNCTION_WORDS
from gentool.text.grammar import PREPOSITIONS

MAX_RATIO = 0.13  # of a neighbour's rate beside this value, to its rate beside another
MIN_EXPECTED = 25  # uses, at the other value's rate: with fewer, the lack may be chance
MIN_RATE = 0.05
MIN_THE = 0.55  # the share of a value's copies that follow "the", for it to need the article
MAX_THE = 0.2  # and of a name's, for it to go without

Use = tuple[int, int]  # a meaning, and 0 for a copy or else the token that rewords it
Neighbours = defaultdict[Use, Counter[int]]


def with_collocations(vocabulary: Vocabulary, examples: Sequence[Example]) -> Vocabulary:
    """The vocabulary, with what follows each token, and the neighbours that each value avoids."""
    ids, sayable = vocabulary.word_ids, set(range(len(vocabulary.spellings)))
    the = ids.get("the", -1)
    function_words = {ids[word] for word in FUNCTION_WORDS - {"and"} if word in ids} & sayable
    prepositions = {ids[word] for word in PREPOSITIONS if word in ids} & function_words
    anchors = {token for token in sayable if vocabulary.tokens[token].key}
    before, before_the, after = _neighbours(vocabulary, examples, the)

    def informed(index: int, meaning: Meaning) -> Meaning:
        copies = before[index, 0].total()
        if not copies:
            return meaning
        not_before = _avoided(before, index, vocabulary)
        if meaning.value and before[index, 0][the] > MIN_THE * copies:
            not_before |= prepositions
        elif not meaning.value and before[index, 0][the] < MAX_THE * copies:
            not_before.add(the)
        nouns = {*anchors, *vocabulary.fields[meaning.key].labels}
        if after[index, 0][END] + after[index, 0][BREAK] < MIN_RATE * copies:
            nouns |= {END, BREAK}
        return meaning._replace(
            not_before=sorted(not_before & function_words),
            not_before_the=sorted(_avoided(before_the, index, vocabulary) & prepositions),
            not_after=sorted(_avoided(after, index, vocabulary) & nouns),
        )

    meanings = [informed(*pair) for pair in enumerate(vocabulary.meanings)]
    return replace(vocabulary, meanings=meanings, followers=_followers(vocabulary, examples))


def _neighbours(
    vocabulary: Vocabulary, examples: Sequence[Example], the: int
) -> tuple[Neighbours, Neighbours, Neighbours]:
    """The tokens before each use of a value, before its "the", and after it."""
    before, before_the, after = (Neighbours(Counter) for _ in range(3))
    copies = {i for i, token in enumerate(vocabulary.tokens) if token.text == WHOLE and token.key}
    for example in examples:
        kinds, _, tokens = example
        for place, entry in anchors_of(example, vocabulary):
            if entry >= FIRST_SLOT:
                use = kinds[entry].meaning, 0 if tokens[place] in copies else tokens[place]
                before[use][tokens[place - 1]] += 1
                before_the[use][tokens[place - 2] if tokens[place - 1] == the else END] += 1
                after[use][tokens[place + 1]] += 1
    return before, before_the, after


def _followers(vocabulary: Vocabulary, examples: Sequence[Example]) -> list[list[int]]:
    followers: list[set[int]] = [set() for _ in vocabulary.tokens]
    followers[END] = followers[BREAK]  # one stop is as good as the other
    for clause in (clause for example in examples for clause in clauses_of(example, vocabulary)):
        tokens = (clause.before, *clause.words, clause.anchor) if clause.is_sayable else ()
        for token, follower in pairwise(tokens):
            followers[token] |= {END, BREAK} if follower <= BREAK else {follower}
    sayable = range(len(vocabulary.spellings))
    return [sorted(followers[token].intersection(sayable)) for token in sayable]


def _avoided(side: Neighbours, meaning: int, vocabulary: Vocabulary) -> set[int]:
    own, key = side[meaning, 0], vocabulary.meanings[meaning].key
    others = [
        counts
        for (other, _), counts in side.items()
        if vocabulary.meanings[other].key == key and counts.total() >= MIN_EXPECTED
    ]
    return {
        token
        for counts in others
        for token, count in counts.items()
        if (rate := count / counts.total()) >= MIN_RATE
        and rate * own.total() >= MIN_EXPECTED
        and own[token] < MAX_RATIO * rate * own.total()
    }
