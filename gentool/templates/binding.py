"""Which plain words belong to which field.

Generation may use a word only if it is neutral, or bound to a field that it stands beside. A word
is bound when the field explains it ("serves ... food") and writers need it there. "With free
parking" is not needed: between the same two anchors, they often write the same gap without it.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from gentool.facts.association import expected_counts
from gentool.templates.vocabulary import Token
from gentool.text.english import name_words

MIN_RATE = 0.015  # of a field's mentions that have the word beside them
MIN_KIND_RATE = 0.4
MIN_NEEDED = 0.35  # of the word's uses there
MIN_SHORTER = 0.25  # how common a shorter gap must be, beside the gap that it shows to be padded
MIN_OWNED = 0.45  # of all the word's uses, for a field to own it
MIN_ALONE = 0.85
MIN_OF_OWNER = 0.25
MIN_USES = 4.5
MIN_ALIKE = 12
RIVALS = 12


class Gap(NamedTuple):
    before: Token
    words: tuple[str, ...]
    after: Token
    then: str  # the key of the anchor after that


class Binding(NamedTuple):
    words: set[str]
    labels: set[str]  # the words that this field owns, or has in its name


def bind_words(
    gaps: Counter[Gap],
    names: Mapping[str, str],
    free: Collection[str],
    kinds: Collection[str],
    required: Collection[str],
) -> dict[str, Binding]:
    """The words among `free` that are bound to each of the fields, given by key and name.

    `kinds` are the words that say what the subject is ("is a former painter"). Such a claim holds
    of a field only if writers make it much of the time.
    """
    words = {word: index for index, word in enumerate(sorted(free))}
    keys = {key: index for index, key in enumerate(names)}
    uses = list(gaps.elements())
    explained = expected_counts(
        [[words[word] for word in gap.words if word in words] for gap in uses],
        [[keys[key] for key in _keys(gap)] for gap in uses],
        (len(keys), len(words)),
    )  # [fields, words]
    mentions = Counter(gap.after.key for gap in uses)
    totals = Counter(word for gap in uses for word in gap.words)
    beside, needed = _count_needs(gaps)

    rates = explained / np.array([max(1, mentions[key]) for key in keys])[:, None]
    owned = explained >= MIN_OWNED * np.array([max(1, totals[word]) for word in words])
    # A word that one field owns turns up beside others too, in mentions that went unnoticed.
    usual = rates >= np.maximum(MIN_RATE, MIN_OF_OWNER * (rates * owned).max(0, initial=0))

    # A word that hardly ever leaves one field's side is that field's alone: "born".
    host = {word: key for (key, word), _ in reversed(beside.most_common())}
    host = {
        w: key for w, key in host.items() if w.isalpha() and beside[key, w] > MIN_ALONE * totals[w]
    }

    bindings, listed = {}, list(words)
    for key, row in keys.items():
        stems = tuple(word[: max(3, len(word) - 3)] for word in name_words(names[key]))
        # A rare field that has to be said needs words even on thin evidence.
        enough = min(MIN_USES, max(0.8, mentions[key] / 3)) if key in required else MIN_USES
        attested = explained[row] >= enough
        bound = {
            word
            for word in (listed[index] for index in np.flatnonzero(usual[row] & attested))
            if word.startswith(stems)
            or (
                needed[key, word] >= MIN_NEEDED * beside[key, word]
                and host.get(word, key) == key
                and (word not in kinds or beside[key, word] >= MIN_KIND_RATE * mentions[key])
            )
        }
        labels = {word for word in bound if word.startswith(stems) or owned[row, words[word]]}
        bindings[key] = Binding(bound, labels)
    return bindings


def _keys(gap: Gap) -> list[str]:
    return sorted({gap.before.key, gap.after.key} - {""})


def _count_needs(gaps: Counter[Gap]) -> tuple[Counter[tuple[str, str]], Counter[tuple[str, str]]]:
    """How often each word stands beside each field, and how often it cannot be left out."""
    between: defaultdict[tuple[Token, Token], Counter[tuple[str, ...]]] = defaultdict(Counter)
    for gap, count in gaps.items():
        between[gap.before, gap.after][gap.words] += count
    rivals = {ends: wordings.most_common(RIVALS) for ends, wordings in between.items()}

    beside: Counter[tuple[str, str]] = Counter()
    needed: Counter[tuple[str, str]] = Counter()
    for gap, count in gaps.items():
        vital = set(gap.words)
        for rival, rival_count in rivals[gap.before, gap.after]:
            if count >= MIN_ALIKE:  # enough to compare with the same sequel: "(born" and "( ... --"
                is_common = gaps[gap._replace(words=rival)] >= MIN_SHORTER * count
            else:
                is_common = rival_count >= MIN_SHORTER * between[gap.before, gap.after][gap.words]
            if is_common and _is_within(rival, gap.words):
                vital.intersection_update(rival)
        for key in _keys(gap):
            for word in gap.words:
                beside[key, word] += count
                needed[key, word] += count * (word in vital)
    return beside, needed


def _is_within(shorter: tuple[str, ...], longer: tuple[str, ...]) -> bool:
    rest = iter(longer)
    return all(word in rest for word in shorter)
