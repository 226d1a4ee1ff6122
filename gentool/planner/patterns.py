"""The runs of fields that texts say in one sentence, and which entities they come back to."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from gentool.planner.alignment import Document
from gentool.planner.sheet import Sheet, amount
from gentool.planner.tokens import is_sound
from gentool.records import Cell

Pattern = tuple[tuple[str, bool], ...]
"""Fields by key, each of the sentence's subject or, if True, of its counterpart."""

MIN_COUNT = 3
MIN_PLAIN = 0.2
"""Of a pattern's sentences. With fewer, its cells are an aside in sentences about other things."""
MIN_OPENING = 0.03
MIN_ORDERED = 0.75
MIN_ZEROS = 0.02
MAX_PATTERNS = 1000


@dataclass(frozen=True)
class Repertoire:
    patterns: list[Pattern]
    openings: list[int]
    """The patterns that texts begin with."""
    recurring: list[str]
    """The fields of entities that most texts spread over several sentences, as they do a team."""
    orders: dict[str, str]
    """Where texts that set two rivals side by side begin with the "greater", or the "lesser".

    The words between them then say so: "defeated". The other order would make those false.
    """
    zeros: list[str]
    """The fields that texts say even when they are 0."""

    @classmethod
    def learn(cls, documents: Sequence[Document]) -> "Repertoire":
        recurring = _recurring(documents)
        stepping = cls([], [], recurring, {}, [])
        steps = [[pattern for _, pattern in stepping.steps(each)] for each in documents]
        patterns = _common(Counter(p for own in steps for p in own if p), documents)
        first = Counter(own[0] for own in steps if own and own[0])
        openings = [i for i, p in enumerate(patterns) if first[p] > MIN_OPENING * first.total()]
        return cls(patterns, openings, recurring, _usual_orders(documents), _zeros(documents))

    @cached_property
    def ids(self) -> dict[Pattern, int]:
        return {pattern: index for index, pattern in enumerate(self.patterns)}

    @cached_property
    def keys(self) -> list[str]:
        return sorted({key for pattern in self.patterns for key, _ in pattern})

    def recurs(self, sheet: Sheet, entity: str) -> bool:
        row = sheet.rows[entity]
        return 2 * sum(key in row for key in self.recurring) > sum(
            key in row for key in {*self.keys, *self.recurring}
        )

    def out_of_order(self, sheet: Sheet, cells: Sequence[Cell]) -> str | None:
        """A field in which the sentence's subject does not stand as texts would have it."""
        for key, order in _orders(sheet, cells):
            if self.orders.get(key, order) != order:
                return key
        return None

    def steps(self, document: Document) -> Iterator[tuple[str, Pattern | None]]:
        """Whom a text describes, in order, and how: None where that is no model to follow."""
        sheet, described = document.sheet, set()
        for cells, *_, plain in document.sentences:
            pattern = _pattern_of(sheet, cells) if plain else None
            entities = list(dict.fromkeys(str(cell.entity) for cell in cells))
            rivals = {sheet.counterpart(entities[0], cell.key) for cell in cells}
            for entity in (entity for entity in entities if entity not in rivals):
                if entity not in described or self.recurs(sheet, entity):
                    yield entity, pattern
            described.update(entities)


def cells_of(sheet: Sheet, subject: str, pattern: Pattern) -> list[Cell]:
    return [
        sheet.rows[str(sheet.counterpart(subject, key)) if other else subject][key]
        for key, other in pattern
    ]


def _common(plain: Counter[Pattern], documents: Sequence[Document]) -> list[Pattern]:
    sound = Counter(
        _pattern_of(sheet, cells)
        for sheet, sentences in documents
        for cells, tokens, *_ in sentences
        if is_sound(cells, tokens)
    )
    ranked = plain.most_common(MAX_PATTERNS)
    return [pattern for pattern, n in ranked if n >= max(MIN_COUNT, MIN_PLAIN * sound[pattern])]


def _recurring(documents: Sequence[Document]) -> list[str]:
    votes: Counter[str] = Counter()
    for _, sentences in documents:
        times = Counter(e for each in sentences for e in {cell.entity for cell in each.cells})
        for cell in (cell for each in sentences for cell in each.cells):
            votes[cell.key] += 1 if times[cell.entity] > 1 else -1
    return sorted(+votes)


def _zeros(documents: Sequence[Document]) -> list[str]:
    cells = [cell for _, sentences in documents for each in sentences for cell in each.cells]
    zeros = Counter(cell.key for cell in cells if amount(cell.value) == 0)
    said = Counter(cell.key for cell in cells)
    return sorted(key for key in zeros if zeros[key] >= MIN_ZEROS * said[key])


def _usual_orders(documents: Sequence[Document]) -> dict[str, str]:
    orders = Counter(
        order
        for sheet, sentences in documents
        for each in sentences
        if each.plain
        for order in _orders(sheet, each.cells)
    )
    totals = Counter(key for key, _ in orders.elements())
    return {
        key: order
        for (key, order), count in orders.items()
        if count >= max(MIN_COUNT, MIN_ORDERED * totals[key])
    }


def _orders(sheet: Sheet, cells: Sequence[Cell]) -> Iterator[tuple[str, str]]:
    """Each field that a sentence says of its subject's rival, and how the subject stands in it."""
    subject = str(cells[0].entity)
    for cell in cells:
        if cell.entity == sheet.counterpart(subject, cell.key):
            gap = sheet.traits[subject][cell.key].gap
            yield cell.key, "greater" if "more" in gap else "lesser" if "less" in gap else gap


def _pattern_of(sheet: Sheet, cells: Sequence[Cell]) -> Pattern | None:
    subject = str(cells[0].entity)
    if all(cell.entity in (subject, sheet.counterpart(subject, cell.key)) for cell in cells):
        return tuple((cell.key, cell.entity != subject) for cell in cells)
    return None
