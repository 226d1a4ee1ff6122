"""Finding the cells that a reference leaves out, so that training does not teach omission."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from gentool.records import Cell, Table
from gentool.text.terms import words

STEM = 5  # letters, which serves any language that inflects at the end
MIN_USES = 5
MIN_LIFT = 4  # how many times likelier a cue is with its field than without
USUALLY_SAID = 0.75  # under this share, writers choose whether to say a field, and so must a model


def learn_cues(examples: Sequence[tuple[Table, str]]) -> dict[str, list[str]]:
    """For each field that texts usually say, the stems that say it besides its value's own."""
    tables, uses = Counter[str](), Counter[str]()
    together: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for table, text in examples:
        free = _stems(text).difference(*(_stems(cell.value) for cell in table))
        uses.update(free)
        for cell in table:
            tables[cell.key] += 1
            together[cell.key].update(free)

    cues = {}
    for key, counts in together.items():
        without = len(examples) - tables[key]
        cues[key] = {
            stem
            for stem, count in counts.items()
            if count >= MIN_USES
            and count * without > MIN_LIFT * (uses[stem] - count + 1) * tables[key]
        }
    said = Counter(
        cell.key for table, text in examples for cell in table if _says(text, cell, cues[cell.key])
    )
    return {key: sorted(cues[key]) for key in cues if said[key] >= USUALLY_SAID * tables[key]}


def stated(table: Table, text: str, cues: Mapping[str, Iterable[str]]) -> Table:
    """The table, less the cells that are usually said and of which this text has no trace."""
    return tuple(
        cell for cell in table if cell.key not in cues or _says(text, cell, cues[cell.key])
    )


def _says(text: str, cell: Cell, cues: Iterable[str]) -> bool:
    stems = _stems(text)
    return not (stems.isdisjoint(_stems(cell.value)) and stems.isdisjoint(cues))


@lru_cache(maxsize=4096)
def _stems(text: str) -> frozenset[str]:
    return frozenset(word[:STEM] for word in words(text))
