"""Which plain words belong to which field.

Generation may use a word only if it is neutral, or bound to the anchor that it leads to or trails.
A word is bound when that field explains it ("serves ... food") and writers need it there. "With
free parking" is not needed: between the same two anchors, they often write the gap without it.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from gentool.facts.association import expected_counts
from gentool.templates.corpus.counts import STOP, Counts, Gap
from gentool.templates.vocabulary import Token
from gentool.text.english import HEDGES, NEUTRAL_WORDS, name_words
from gentool.text.grammar import can_shorten, phrase_end

NEUTRAL = NEUTRAL_WORDS | {","}
QUOTES = {*"\"'`“”‘’", "``", "''"}  # nothing would see that they are closed

# Shares of a word's uses.
MAX_IN_ANCHORS = 0.25  # beyond it, the word is a claim wherever it stands
MIN_OWNED = 0.45  # that one field explains, for the word to be its label
MIN_EXPLAINED = 0.2  # on one side of a field, that the field explains
MIN_NEEDED = 0.35  # on one side of a field, where it cannot be left out
# Shares of a field's mentions that have the word on that side.
MIN_RATE = 0.015
MIN_DESCRIBING_RATE = 0.4  # for a word that says what the subject is: "is a former painter"
MIN_BORROWED_RATE = 0.15  # for a word from another field's name
MIN_USES = 4.5
# Comparing a gap with shorter ones.
MIN_SHORTER = 0.25  # how common a shorter one must be, to show that the gap is padded
MIN_ALIKE = 8  # uses, to compare it only with gaps that have the same sequel
RIVALS = 12

Side = tuple[str, bool]  # a field's key, and whether words lead to its anchor or trail it


class Binding(NamedTuple):
    leading: set[str]
    trailing: set[str]
    labels: set[str]  # those of both that this field owns, or has in its name


def bind_words(
    counts: Counts, anchors: Collection[Token], verbs: Collection[str]
) -> dict[str, Binding]:
    """The words bound to each field, learned from the gaps between these anchors."""
    ends = {STOP, *anchors}
    gaps = Counter({gap: n for gap, n in counts.gaps.items() if {gap.before, gap.after} <= ends})
    mentions = Counter(gap.after.key for gap in gaps.elements())
    totals = Counter(word for gap in gaps.elements() for word in gap.words)
    explained = _explain(gaps, _free_words(counts), verbs)
    beside, needed = _count_needs(gaps, verbs)
    stems = {key: set(map(_stem, name_words(name))) for key, name in counts.names.items()}
    every_stem = set().union(*stems.values())

    def is_bound(side: Side, word: str, uses: float) -> bool:
        key, rate = side[0], beside[side, word] / max(1, mentions[side[0]])
        # A rare field that has to be said needs words even on thin evidence.
        thin = max(0.6, mentions[key] / 4) if counts.is_usually_said((key, "")) else MIN_USES
        if uses < max(min(thin, MIN_USES), MIN_RATE * mentions[key]):
            return False
        describes = 2 * counts.in_descriptions[word] > counts.words[word] + counts.in_anchors[word]
        return _stem(word) in stems[key] or (
            uses >= MIN_EXPLAINED * beside[side, word]
            and needed[side, word] >= MIN_NEEDED * beside[side, word]
            and (not describes or rate >= MIN_DESCRIBING_RATE)
            and (_stem(word) not in every_stem or uses >= MIN_BORROWED_RATE * mentions[key])
        )

    bindings = {key: Binding(set(), set(), set()) for key in counts.names}
    for ((key, leads), word), uses in explained.items():
        if is_bound((key, leads), word, uses):
            (bindings[key].leading if leads else bindings[key].trailing).add(word)
            both_sides = uses + explained.get(((key, not leads), word), 0)
            if _stem(word) in stems[key] or both_sides >= MIN_OWNED * totals[word]:
                bindings[key].labels.add(word)
    return bindings


def _free_words(counts: Counts) -> list[str]:
    """The words that may be bound: not neutral ones, numbers, hedges or the words of values."""
    field_words = {word for name in counts.names.values() for word in name_words(name)}
    values = {word for word, count in counts.one_word_values.items() if count > 1}
    values |= {
        word
        for word, count in counts.in_anchors.items()
        if word[0].isalpha() and count >= MAX_IN_ANCHORS * (count + counts.words[word])
    }
    barred = (values - field_words) | NEUTRAL | HEDGES | QUOTES
    return sorted(word for word in counts.words.keys() - barred if not word[0].isdigit())


def _stem(word: str) -> str:
    return re.sub(r"(?<=...)(ings?|e[sd]?|s)$", "", word)


def _sides(gap: Gap) -> Iterator[Side]:
    return (side for side in ((gap.before.key, False), (gap.after.key, True)) if side[0])


def _explain(
    gaps: Counter[Gap], words: list[str], verbs: Collection[str]
) -> dict[tuple[Side, str], float]:
    """How many of each word's uses are owed to each side of each field.

    Where two fields always come together, counts cannot tell. So a gap's first phrase leans to the
    field before it ("8 GB of RAM"), and the rest to the field after.
    """
    word_ids = {word: index for index, word in enumerate(words)}
    sides = sorted({side for gap in gaps for side in _sides(gap)})
    side_ids = {side: index for index, side in enumerate(sides)}
    texts, causes = [], []
    for gap, count in gaps.items():
        cut, own = phrase_end(gap.words, verbs), [side_ids[side] for side in _sides(gap)]
        for part, nearer in ((gap.words[:cut], own[0]), (gap.words[cut:], own[-1])):
            if free := [word_ids[word] for word in part if word in word_ids]:
                texts.append(free * count)
                causes.append([*own, nearer, nearer])
    uses = expected_counts(texts, causes, (len(sides), len(words)))
    return {(sides[row], words[i]): uses[row, i] for row, i in np.argwhere(uses > 0.5).tolist()}


def _count_needs(
    gaps: Counter[Gap], verbs: Collection[str]
) -> tuple[Counter[tuple[Side, str]], Counter[tuple[Side, str]]]:
    """How often each word stands on each side of a field, and how often it cannot be left out."""
    between: defaultdict[tuple[Token, Token], Counter[tuple[str, ...]]] = defaultdict(Counter)
    for gap, count in gaps.items():
        between[gap.before, gap.after][gap.words] += count
    rivals = {ends: wordings.most_common(RIVALS) for ends, wordings in between.items()}

    beside: Counter[tuple[Side, str]] = Counter()
    needed: Counter[tuple[Side, str]] = Counter()
    for gap, count in gaps.items():
        vital = set(gap.words)
        for rival, rival_count in rivals[gap.before, gap.after]:
            if count >= MIN_ALIKE:  # "(born" is needed unless a date of death follows
                is_common = gaps[gap._replace(words=rival)] >= MIN_SHORTER * count
            else:
                is_common = rival_count >= MIN_SHORTER * between[gap.before, gap.after][gap.words]
            if is_common and can_shorten(gap.words, rival, verbs):
                vital.intersection_update(rival)
        for side in _sides(gap):
            for word in gap.words:
                beside[side, word] += count
                needed[side, word] += count * (word in vital)
    return beside, needed
