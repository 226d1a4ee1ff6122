"""Learning a lexicon from tables and texts: ordinary words, values in words, and nicknames."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from gentool.facts.cells.mentions import Lexicon, counted_word, entities_of
from gentool.records import Table
from gentool.text.english import FUNCTION_WORDS
from gentool.text.names import Roster
from gentool.text.numbers import find_numbers, numbers_in
from gentool.text.phrases import Phrase, PhraseIndex
from gentool.text.tokens import Tokens, words_of

MIN_COUNT = 3
MIN_OPENING = 0.15
"""The share of the texts naming an entity in which a phrase must come just before its name."""
MIN_COMPANY = 0.6
"""The share of a nickname's texts whose tables hold its bearer."""
IDIOM_FRAMES = ((0, 1), (0, 2), (0, 3), (1, 0), (2, 0))
"""How many words before and after a number may fix it."""

Pairs = Sequence[tuple[Table, Tokens]]


class _Naming(NamedTuple):
    """A table's entities, and whom each name in its text stands for."""

    entities: list[str]
    said: dict[Phrase, str | None]


def learn_lexicon(pairs: Pairs) -> Lexicon:
    nicknames = _nicknames(pairs)
    words = _words(pairs, nicknames)
    return Lexicon(words, _phrases(pairs), _counted(pairs), nicknames, _idioms(pairs))


def _words(pairs: Pairs, nicknames: dict[str, list[str]]) -> list[str]:
    """Common words. One that is in a table's names counts only where it has no capital."""
    names = {name for table, _ in pairs for cell in table for name in (cell.entity, *cell.items)}
    in_names = {word for name in names if name for word in words_of(name)}.union(
        *nicknames.values()
    )
    counts = Counter(
        word
        for _, tokens in pairs
        for word, (start, _) in zip(tokens.words, tokens.spans, strict=True)
        if not word[0].isdecimal() and not (word in in_names and tokens.text[start].isupper())
    )
    return sorted(FUNCTION_WORDS | {word for word, count in counts.items() if count >= MIN_COUNT})


def _phrases(pairs: Pairs) -> list[str]:
    """Not those that most tables hold, such as "home": by chance alone they would seem stated."""
    phrases: set[str] = set()
    tables = Counter(v for table, _ in pairs for v in {v for cell in table for v in cell.items})
    for table, tokens in pairs:
        trivial = FUNCTION_WORDS.union(*map(words_of, entities_of(table)))
        values = PhraseIndex(
            (words_of(item), item)
            for cell in table
            for item in cell.items
            if len(item) > 1 and not numbers_in(item) and not trivial.issuperset(words_of(item))
        )
        phrases.update(item for _, _, item in values.find(tokens.words))
    return sorted(phrase for phrase in phrases if 2 * tables[phrase] <= len(pairs))


def _counted(pairs: Pairs) -> list[str]:
    after: dict[bool, Counter[str]] = {False: Counter(), True: Counter()}
    for _, tokens in pairs:
        for number in find_numbers(tokens):
            after[number.implied][counted_word(tokens, number.stop)] += 1
    return sorted(
        word
        for word, count in after[False].items()
        if word.isalpha() and count >= max(MIN_COUNT, after[True][word] / 2)
    )


def _idioms(pairs: Pairs) -> list[list[str]]:
    fillers: defaultdict[tuple[Phrase, Phrase], Counter[str]] = defaultdict(Counter)
    for _, tokens in pairs:
        words = tuple(tokens.words)
        numbers = [number for number in find_numbers(tokens) if not number.implied]
        places = {place for number in numbers for place in range(number.first, number.stop)}
        single = [number.first for number in numbers if number.stop == number.first + 1]
        for place, (left, right) in product(single, IDIOM_FRAMES):
            first, stop = max(place - left, 0), place + 1 + right
            if places.intersection(range(first, stop)) == {place}:
                fillers[words[first:place], words[place + 1 : stop]][words[place]] += 1
    return sorted(
        [*before, number, *after]
        for (before, after), seen in fillers.items()
        for number, count in seen.most_common(1)
        if count >= max(3 * MIN_COUNT, 0.9 * seen.total())
    )


def _nicknames(pairs: Pairs) -> dict[str, list[str]]:
    ordinary = FUNCTION_WORDS | {
        word
        for _, tokens in pairs
        for word, (start, _) in zip(tokens.words, tokens.spans, strict=True)
        if tokens.text[start].islower()
    }
    namings = []
    for table, tokens in pairs:
        entities = entities_of(table)
        names = Roster(entities, {}, lenient=True).find(tokens)
        said = {tuple(tokens.words[first:stop]): known for first, stop, known in names}
        namings.append(_Naming(entities, said))
    nicknames = _openings(namings, ordinary)
    taken = ordinary.union(*nicknames.values(), *map(words_of, nicknames))
    for word, entity in _companions(namings, taken):
        if word not in taken and _echoes(word, (*nicknames.get(entity, ()), *words_of(entity))):
            nicknames.setdefault(entity, []).append(word)
            taken |= {word}
    return {entity: words for entity, words in nicknames.items() if words}


def _openings(namings: Sequence[_Naming], ordinary: frozenset[str]) -> dict[str, list[str]]:
    """For each entity that texts name, the words that they often put first: "Toronto" Raptors."""
    openings: defaultdict[str, Counter[Phrase]] = defaultdict(Counter)
    for _, said in namings:
        for words, known in said.items():
            if known and words[-len(name := words_of(known)) :] == name:
                openings[known][words[: -len(name)]] += 1
    return {
        entity: [
            word
            for words, count in seen.items()
            if count >= max(MIN_COUNT, MIN_OPENING * seen.total())
            and not (len(words) == 1 and words[0] in ordinary)  # a title: "Rookie Elfrid Payton"
            for word in filter(str.isalnum, words)
        ]
        for entity, seen in openings.items()
    }


def _companions(namings: Sequence[_Naming], taken: frozenset[str]) -> Iterator[tuple[str, str]]:
    """Unknown one-word names, each with the entities whose tables it keeps to, likeliest first."""
    texts: Counter[str] = Counter()
    company: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for entities, said in namings:
        for (word, *more), known in said.items():
            if not (known or more or word in taken):
                texts[word] += 1
                company[word].update(entities)
    for word, tables in sorted(company.items()):
        needed = max(MIN_COUNT, MIN_COMPANY * texts[word], 0.9 * max(tables.values()))
        yield from ((word, entity) for entity, count in tables.most_common() if count >= needed)


def _echoes(word: str, name: Sequence[str]) -> bool:
    """Whether the word is the name with letters left out, or starts or ends like it: "Cavs"."""
    letters = "".join(name)
    is_clipped = word[0] == letters[0] and LCSseq.similarity(word, letters) == len(word)
    return is_clipped or word[-3:] == letters[-3:] or any(part[:3] == word[:3] for part in name)
