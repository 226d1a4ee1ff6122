"""Building a lexicon from the counts of a corpus."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from gentool.facts.association import expected_counts
from gentool.facts.flat.lexicon import FIRST_WORD, Field, Lexicon
from gentool.records.table import Cell, Table
from gentool.text.english import NEUTRAL_WORDS, name_words
from gentool.text.tokens import Tokens, words_of

Pair = tuple[Table, Tokens]

MIN_COPIES = 3  # a field that texts copy less often than this cannot be learned
MIN_SHARE = 0.25  # of a word's uses, for it to belong to a field
MIN_NEED = 0.3
MIN_SKEW = 0.25  # how far a word must move the odds of a field's values, to carry one
MIN_GRADING = 0.03  # of a word's uses that come just before a field's heading, to carry it too
SAMPLE = 20_000


def build_lexicon(pairs: Sequence[Pair]) -> Lexicon:
    fields, names = _survey_fields(pairs)
    lexicon = Lexicon(fields, [], names)
    counts: Counter[str] = Counter()
    for table, tokens in pairs:
        own = {word for name in lexicon.names_in(table) for word in words_of(name)}
        lowered = (tokens.text[start].islower() for start, _ in tokens.spans)
        uses = zip(tokens.words, lowered, strict=True)
        counts.update(word for word, lower in uses if word not in own or lower)
    floor = 2 if len(pairs) < 5000 else 4
    name_parts = Counter(word for name in names for word in words_of(name))
    # A name's part that also occurs outside it, rarely, is a writer's slip and not a word.
    lexicon.words = sorted(
        word
        for word, count in counts.items()
        if count >= (max(floor, len(pairs) / 100) if word in name_parts else floor)
    )
    _find_carriers(lexicon, pairs[:: len(pairs) // SAMPLE + 1])
    return lexicon


def _survey_fields(pairs: Sequence[Pair]) -> tuple[dict[str, Field], list[str]]:
    cells: defaultdict[str, list[Cell]] = defaultdict(list)
    copies: Counter[str] = Counter()
    for table, tokens in pairs:
        text = f" {' '.join(tokens.words)} "
        for cell in table:
            cells[cell.key].append(cell)
            copies[cell.key] += f" {' '.join(_core(cell.items[0]))} " in text

    fields, names = {}, []
    for key, column in cells.items():
        spellings = Counter(item for cell in column for item in cell.items)
        values = list({words_of(v): v for v, _ in reversed(spellings.most_common())}.values())
        numeric = all(_core(value)[0][0].isdigit() and len(_core(value)) == 1 for value in values)
        if _is_categorical(column, values, copies[key] / len(column)):
            fields[key] = Field(column[0].field, sorted(values), False, [], [])
        elif copies[key] >= MIN_COPIES:
            fields[key] = Field(column[0].field, [], numeric, [], [])
            names += [name for name, count in spellings.items() if count >= 3 and not numeric]
    return fields, sorted(set(names))


def _core(value: str) -> tuple[str, ...]:
    """A value's words; of an amount such as $12.50, just the number."""
    words = words_of(value)
    numbers = tuple(word for word in words if word[0].isdigit())
    return numbers if len(numbers) == 1 and len(words) <= 2 else words


def _is_categorical(column: list[Cell], values: list[str], copied: float) -> bool:
    if any(len(cell.items) > 1 for cell in column) or len(column) < 3 * len(values):
        return False
    if len(values) >= 10 and copied > 0.85 and not any(value.islower() for value in values):
        return False  # a few names, much repeated
    return len(values) <= 16 or (copied < 0.6 and len(values) <= min(64, len(column) / 10))


def _find_carriers(lexicon: Lexicon, pairs: Sequence[Pair]) -> None:
    label_ids = {(key, words_of(value or "")): i for i, (key, value) in enumerate(lexicon.labels)}
    texts = [lexicon.units(tokens, lexicon.names_in(table)).ids for table, tokens in pairs]
    held = [
        [
            label_ids.get((cell.key, words_of(cell.value))) or label_ids[cell.key, ()]
            for cell in table
            if cell.key in lexicon.fields
        ]
        for table, _ in pairs
    ]
    shape = len(lexicon.labels), FIRST_WORD + len(lexicon.words)
    uses = np.bincount([unit for text in texts for unit in text], minlength=shape[1])
    shares = expected_counts(texts, held, shape) / uses.clip(1)  # [labels, words]
    together = _count_together(held, texts, shape)
    tables = np.bincount([label for labels in held for label in labels], minlength=shape[0])
    texts_with = np.bincount([unit for text in texts for unit in set(text)], minlength=shape[1])

    claimed: set[str] = set()
    categorical = [(key, field) for key, field in lexicon.fields.items() if field.values]
    for key, field in sorted(categorical, key=lambda item: not item[1].is_yes_or_no):
        rows = [label_ids[key, words_of(value)] for value in field.values]
        share = shares[rows].sum(0)
        need = _need(together[rows].sum(0) / texts_with.clip(1), tables[rows].sum() / len(pairs))
        carries = (share > MIN_SHARE) & (need > MIN_NEED) & _skewed(together[rows], tables[rows])
        own_words = {words_of(value)[0] for value in field.values if len(words_of(value)) == 1}
        if field.is_yes_or_no:  # then the field's own words say it: "family friendly"
            carries |= ((share > 2 * MIN_SHARE) | (need > 3 * MIN_NEED)) & (texts_with >= 8)
            own_words = set(name_words(field.name))
        else:  # a grade that mostly serves another field, before this one's heading: "low price"
            heads = ((share > MIN_SHARE) & (need > 3 * MIN_NEED) & ~carries).tolist()
            grades = [[word for word, after in pairwise(text) if heads[after]] for text in texts]
            graded = _count_together(held, grades, shape)[rows]
            is_common = graded.sum(0) > MIN_GRADING * uses
            carries |= is_common & _skewed(graded, tables[rows]) & ~np.array(heads)
        chosen = {w for w, keep in zip(lexicon.words, carries[FIRST_WORD:], strict=True) if keep}
        chosen -= NEUTRAL_WORDS if field.is_yes_or_no else NEUTRAL_WORDS | claimed
        field.carriers = sorted(chosen | (own_words & lexicon.word_ids.keys()))
        claimed |= chosen if field.is_yes_or_no else set()


def _count_together(
    held: list[list[int]], texts: list[list[int]], shape: tuple[int, int]
) -> np.ndarray:
    """How many pairs have each label in the table and each word in the text."""
    together = np.zeros(shape)
    for labels, text in zip(held, texts, strict=True):
        together[np.ix_(labels, text)] += 1
    return together


def _need(given_word: np.ndarray, anyway: float) -> np.ndarray:
    """How much of the doubt that a table has the field goes on seeing each word, up to 1."""
    if anyway > 0.95:  # no doubt to remove: neither for nor against
        return np.full_like(given_word, 2 * MIN_NEED)
    return (given_word - anyway) / (1 - anyway)


def _skewed(together: np.ndarray, tables: np.ndarray) -> np.ndarray:
    """For each word, whether the values it comes with differ from the usual ones, beyond chance."""
    texts = together.sum(0)  # [words]
    seen = together / texts.clip(1)  # [values, words]
    usual = (tables / tables.sum().clip(1)).clip(1e-9)[:, None]
    distance = np.abs(seen - usual).sum(0) / 2
    g_statistic = 2 * texts * (seen * np.log(seen.clip(1e-9) / usual)).sum(0)
    return np.asarray((distance > MIN_SKEW) & (g_statistic > len(tables) + 6))
