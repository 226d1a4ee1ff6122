"""Training a cell reader from tables and texts, with no labels on the words."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from gentool.facts.cells.lexicon import learn_lexicon
from gentool.facts.cells.mentions import KINDS, Passage, entities_of
from gentool.facts.cells.network import Batch, Network, make_batch, nearby_names
from gentool.facts.cells.reader import CellReader, wordings
from gentool.facts.check import index_cells, judge
from gentool.facts.fact import field_names
from gentool.nn.device import default_device
from gentool.records import GentoolError, Table, field_key
from gentool.text.tokens import Tokens, tokenize
from gentool.training.batches import by_length
from gentool.training.budget import Budget
from gentool.training.loop import Task, fit, step_seconds

BATCH_WORDS = 2400
EPOCHS = 40
MIN_STEPS = 400
WORD_DROPOUT = 0.1
NOISE = 0.05  # a cell that is less likely than this is taken to hold the value by chance
MIN_FACTS = 3
MIN_PRECISION = 0.7


class _Example(NamedTuple):
    passage: Passage
    table: Table
    matches: list[tuple[int, int, int]]  # (value, nearby name, field) for each cell with that value


class _Lesson(NamedTuple):
    batch: Batch
    matches: Tensor  # [3, match]


def train_cell_reader(
    pairs: Sequence[tuple[Table, str]],
    valid: Sequence[tuple[Table, str]],
    budget: Budget,
    seed: int,
) -> tuple[CellReader, dict[str, Any]]:
    """The reader, and its training record."""
    torch.manual_seed(seed)
    corpus = [(table, tokenize(text)) for table, text in pairs]
    lexicon = learn_lexicon(corpus)
    columns = field_names(table for table, _ in pairs)
    network = Network(len(lexicon.ids), len(columns)).to(default_device())
    reader = CellReader(lexicon, network, columns, dict.fromkeys(map(field_key, columns), 1.0))
    examples = _examples(reader, corpus)
    if not any(example.matches for example in examples):
        raise GentoolError(
            "no text names an entity of its table and states one of its values; "
            "check that each 'target' describes its 'table'"
        )
    held_out = _examples(reader, [(table, tokenize(text)) for table, text in valid])
    task = Task(
        "Learning to read facts",
        network,
        lambda lesson: _loss(network, lesson),
        _lessons(reader, examples, seed),
        _lessons(reader, held_out, seed),
        learning_rate=1e-2,
        weight_decay=0.3,
    )
    steps = budget.to_steps(
        epoch=len(task.train),
        default=max(MIN_STEPS, EPOCHS * len(task.train)),
        step_seconds=lambda: step_seconds(task),
    )
    record = fit(task, steps, seed)
    reader.precision = _precision(reader, examples)
    return reader, {"pairs": len(pairs), "seed": seed, **record}


def _loss(network: Network, lesson: _Lesson) -> Tensor:
    """Which cell a value states, by the marginal likelihood of all that hold it; and whether any.

    "None" is taught only to foresee when the best guess fails. As a rival to the cells it would
    win at the start, when every guess fails, and then nothing would be learned.
    """
    batch = lesson.batch
    if network.training:
        dropped = torch.rand_like(batch.words, dtype=torch.float) < WORD_DROPOUT
        batch = batch._replace(words=batch.words * ~(dropped & (batch.words >= len(KINDS))))
    chances, none = network(batch)
    value, name, field = lesson.matches
    stated = chances.sum((1, 2)) + 1e-6  # [value]
    right = torch.zeros_like(none).index_add(0, value, chances[value, name, field]) / stated
    whether = right.detach() * stated.log() + (1 - right.detach()) * (none + 1e-6).log()
    return -((right + NOISE).log() + whether).mean()


def _examples(reader: CellReader, pairs: Sequence[tuple[Table, Tokens]]) -> list[_Example]:
    columns = {field_key(field): index for index, field in enumerate(reader.columns)}
    examples = []
    for table, tokens in pairs:
        passage = reader.lexicon.passage(tokens, entities_of(table))
        holders: defaultdict[tuple[str | None, str], set[int]] = defaultdict(set)
        for cell in table:
            if cell.key in columns:
                for wording in set().union(*map(wordings, cell.items)):
                    holders[cell.entity, wording].add(columns[cell.key])
        matches = [
            (index, slot, column)
            for index, nearby in enumerate(nearby_names(passage).tolist())
            for slot, name in enumerate(nearby)
            if name >= 0
            for column in holders.get(
                (passage.names[name].value, passage.values[index].value.casefold()), ()
            )
        ]
        if passage.names:
            examples.append(_Example(passage, table, matches))
    return examples


def _lessons(reader: CellReader, examples: Sequence[_Example], seed: int) -> list[_Lesson]:
    device = reader.network.embed.weight.device
    words = sum(len(example.passage.words) for example in examples)
    size = max(1, min(64, BATCH_WORDS * len(examples) // max(words, 1)))
    lessons = []
    for group in by_length(examples, lambda example: len(example.passage.words), size, seed):
        matches, earlier = [], 0
        for example in group:
            matches += [(earlier + value, name, field) for value, name, field in example.matches]
            earlier += len(example.passage.values)
        batch = make_batch([example.passage for example in group], reader.lexicon.ids, device)
        lessons.append(_Lesson(batch, torch.tensor(matches, device=device).long().view(-1, 3).T))
    return lessons


def _precision(reader: CellReader, examples: Sequence[_Example]) -> dict[str, float]:
    """How often the tables bear out each field's facts, for the fields that were learned."""
    read: Counter[str] = Counter()
    right: Counter[str] = Counter()
    readings = reader.read_passages([example.passage for example in examples])
    for example, facts in zip(examples, readings, strict=True):
        for verdict in judge(reader, index_cells(example.table), facts):
            key = field_key(verdict.fact.field)
            read[key] += 1
            right[key] += bool(verdict.support)
    return {
        key: round(right[key] / read[key], 3)
        for key in read
        if right[key] >= max(MIN_FACTS, MIN_PRECISION * read[key])
    }
