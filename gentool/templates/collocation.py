"""Words that suit some of a field's values, but not others.

Writers say "a rating of 3 out of 5" and "a high rating", and seldom the other way about. A template
learned beside one value must give way beside another.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

from gentool.templates.examples import Example, anchors_of
from gentool.templates.slots import WHOLE
from gentool.templates.vocabulary import BREAK, END, FIRST_SLOT, Vocabulary
from gentool.text.english import FUNCTION_WORDS
from gentool.text.grammar import PREPOSITIONS

MAX_RATIO = 0.2  # of a neighbour's rate beside this value, to its rate beside another
MIN_EXPECTED = 25  # uses, at the other value's rate: with fewer, the lack may be chance
MIN_RATE = 0.05
MIN_THE = 0.55  # the share of a value's copies that follow "the", for it to need the article
MAX_THE = 0.2  # and of a name's, for it to go without

Use = tuple[int, int]  # a meaning, and 0 for a copy or else the token that rewords it


def with_collocations(vocabulary: Vocabulary, examples: Iterable[Example]) -> Vocabulary:
    """The vocabulary, with what follows each token, and the neighbours that each value avoids."""
    sides: list[defaultdict[Use, Counter[int]]] = [defaultdict(Counter), defaultdict(Counter)]
    copies = {i for i, token in enumerate(vocabulary.tokens) if token.text == WHOLE and token.key}
    followers: list[set[int]] = [set() for _ in vocabulary.tokens]
    for example in examples:
        for token, follower in pairwise((END, *example.tokens)):
            followers[token].add(follower)
        for place, entry in anchors_of(example, vocabulary):
            if entry >= FIRST_SLOT:
                token = example.tokens[place]
                use = example.kinds[entry].meaning, 0 if token in copies else token
                sides[0][use][example.tokens[place - 1]] += 1
                sides[1][use][example.tokens[place + 1]] += 1

    ids, sayable = vocabulary.word_ids, range(len(vocabulary.spellings))
    function_words = {ids[word] for word in FUNCTION_WORDS - {"and"} if word in ids}
    anchors = {token for token in sayable if vocabulary.tokens[token].key}
    meanings = list(vocabulary.meanings)
    for index, meaning in enumerate(meanings):
        if (index, 0) in sides[0]:
            before, after = (_avoided(side, index, vocabulary) for side in sides)
            own_before, own_after = (side[index, 0] for side in sides)
            after_the = own_before[ids.get("the", -1)] / own_before.total()
            if meaning.value and after_the > MIN_THE:
                before |= {ids[word] for word in PREPOSITIONS if word in ids}
            elif not meaning.value and after_the < MAX_THE and "the" in ids:
                before.add(ids["the"])
            nouns = {*anchors, *vocabulary.fields[meaning.key].labels}
            if own_after[END] + own_after[BREAK] < MIN_RATE * own_after.total():
                nouns |= {END, BREAK}
            meanings[index] = meaning._replace(
                not_before=sorted(before & function_words & {*sayable}),
                not_after=sorted(after & nouns),
            )
    seen = [sorted(followers[token].intersection(sayable)) for token in sayable]
    return replace(vocabulary, meanings=meanings, followers=seen)


def _avoided(side: dict[Use, Counter[int]], meaning: int, vocabulary: Vocabulary) -> set[int]:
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
