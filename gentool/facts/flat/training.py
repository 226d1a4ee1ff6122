"""Training a flat reader from tables and texts, with no labels on the words."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from gentool.facts.fact import field_names
from gentool.facts.flat.lexicon import NAME, STRANGER, Lexicon, Units, merge
from gentool.facts.flat.network import Tagger, Windows
from gentool.facts.flat.reader import FlatReader
from gentool.facts.flat.survey import SAMPLE, Pair, build_lexicon
from gentool.nn.device import default_device
from gentool.nn.padding import pad
from gentool.records.table import Table
from gentool.text.english import FUNCTION_WORDS, SENTENCE_ENDS
from gentool.text.phrases import Phrase, PhraseIndex, longest_first
from gentool.text.tokens import Tokens, tokenize, words_of
from gentool.training.batches import by_length
from gentool.training.budget import Budget
from gentool.training.loop import Task, fit, step_seconds

BATCH = 128
EPOCHS = 5
MIN_STEPS = 300
NOISE = 0.04  # the chance that a table disagrees with what its text plainly says
MIN_SYNONYM_SHARE = 0.02
UNLABELLED = -100


class _Example(NamedTuple):
    ids: list[int]
    roles: list[int]  # the label of each unit that is a name or a number
    held: list[int]  # for each categorical field, the table's label, or 0
    clues: list[int]  # the table's other values


class _Batch(NamedTuple):
    windows: Windows
    roles: Tensor  # [units]
    held: Tensor  # [texts, fields]
    clues: Tensor  # [texts, clues]


class _Objective(nn.Module):
    """A table's value is what the text says or else, where it is silent, a guess from the rest.

    The guess soaks up which fields go together, so the tagger gains nothing by learning that.
    """

    members: Tensor  # [labels, fields]

    def __init__(self, lexicon: Lexicon, tagger: Tagger) -> None:
        super().__init__()
        keys = [key for key, field in lexicon.fields.items() if field.values]
        members = [[bool(value) and key == k for k in keys] for key, value in lexicon.labels]
        self.register_buffer("members", torch.tensor(members).float())
        self.tagger = tagger
        self.clue = nn.Embedding(len(members) + len(lexicon.names), 64, padding_idx=0)
        self.field = nn.Parameter(torch.zeros(len(keys), 64))
        self.guess = nn.Sequential(nn.Linear(64, 64), nn.ReLU(), nn.Linear(64, len(members)))

    def forward(self, batch: _Batch) -> Tensor:
        scores = self.tagger(batch.windows.ids)  # [units, labels]
        loss = nn.functional.nll_loss(scores, batch.roles, reduction="sum")
        own = self.clue(batch.held)  # [texts, fields, 64]
        others = (own.sum(1) + self.clue(batch.clues).sum(1))[:, None] - own + self.field
        possible = self.members.T > 0
        possible[:, 0] = True
        guesses = self.guess(others).float().masked_fill(~possible, -1e4).softmax(-1)
        guessed = guesses.gather(2, batch.held[..., None])[..., 0]  # [texts, fields]

        with torch.autocast(scores.device.type, enabled=False):
            chances = scores.exp()
            quiet = torch.log1p(-(chances @ self.members).clamp(max=1 - 1e-5))  # [units, fields]
            unsaid = torch.zeros_like(guessed).index_add(0, batch.windows.texts, quiet).exp()
            votes = chances.new_zeros(len(guessed), chances.shape[1])
            votes = votes.index_add(0, batch.windows.texts, chances)
            # The guess also weighs on what is said, or a vague phrase such as "low prices" would
            # do worse than silence wherever the other fields hint at the exact value.
            votes = votes * ((guesses * self.members.T).sum(1) + NOISE / 2).sqrt()
            agreement = votes.gather(1, batch.held) / (votes @ self.members + 1e-9)
        said = (1 - unsaid) * agreement * (batch.held > 0)
        likelihood = (1 - NOISE) * said + ((1 - NOISE) * unsaid + NOISE) * guessed
        return (loss - (likelihood + 1e-9).log().sum()) / len(guessed)


def train_flat_reader(
    pairs: Sequence[tuple[Table, str]],
    valid: Sequence[tuple[Table, str]],
    budget: Budget,
    seed: int,
) -> tuple[FlatReader, dict[str, Any]]:
    """The reader, and its training record."""
    torch.manual_seed(seed)
    corpus = [(table, tokenize(text)) for table, text in pairs]
    lexicon = build_lexicon(corpus)
    objective = _Objective(lexicon, Tagger(lexicon)).to(default_device())
    teacher = _Teacher(lexicon)
    examples = [teacher.example(*pair) for pair in corpus]
    strange = corpus[:: max(1, min(6, len(corpus) // 1000))]
    examples += [teacher.example(*pair, strange=True) for pair in strange]
    held_out = [teacher.example(table, tokenize(text)) for table, text in valid]
    task = Task(
        "Learning to read facts",
        objective,
        objective,
        _batches(examples, objective.tagger, seed),
        _batches(held_out, objective.tagger, seed),
        learning_rate=6e-3,
        weight_decay=0.1,
    )
    steps = budget.to_steps(
        epoch=len(task.train),
        default=max(MIN_STEPS, EPOCHS * len(task.train)),
        step_seconds=lambda: step_seconds(task),
    )
    record = fit(task, steps, seed)
    columns = field_names(table for table, _ in pairs)
    reader = FlatReader(lexicon, objective.tagger, columns, dict.fromkeys(lexicon.fields, 1.0))
    _calibrate(reader, corpus[:: len(corpus) // SAMPLE + 1])
    return reader, {"pairs": len(pairs), "seed": seed, **record}


class _Teacher:
    """Labels what can be seen to be copied."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.categorical = [key for key, field in lexicon.fields.items() if field.values]
        self.label_ids = {(k, words_of(v or "")): i for i, (k, v) in enumerate(lexicon.labels)}
        self.carriers = {word for field in lexicon.fields.values() for word in field.carriers}
        self.name_ids = {name: i for i, name in enumerate(lexicon.names, len(lexicon.labels))}

    def example(self, table: Table, tokens: Tokens, strange: bool = False) -> _Example:
        """With `strange`, the text's names and capitalised values look new to the reader."""
        cells = [cell for cell in table if cell.key in self.lexicon.fields]
        held = {c.key: self.label_ids.get((c.key, words_of(c.value)), 0) for c in cells}
        units = self.lexicon.units(tokens, self.lexicon.names_in(table))
        roles: dict[tuple[str, ...], int] = {}
        for cell in cells:
            field, role = self.lexicon.fields[cell.key], self.label_ids[cell.key, ()]
            for words in map(words_of, cell.items):
                if field.numeric:
                    roles |= {(word,): role for word in words if word[0].isdigit()}
                elif not field.values or (strange and cell.value[0].isupper()):
                    roles[words] = role
        if strange:
            units = _estrange(tokens, units, roles)
            self._estrange_openers(tokens, units)

        known_roles = []
        for unit, first, stop in zip(units.ids, units.edges, units.edges[1:], strict=False):
            words = tuple(tokens.words[first:stop])
            if unit in (NAME, STRANGER):
                known_roles.append(roles.get(words) or self._role_of_unmatched(words, unit, roles))
            elif words[0][0].isdigit():
                known_roles.append(roles.get(words, UNLABELLED if words[0] in self.carriers else 0))
            else:
                known_roles.append(UNLABELLED)
        clues = [
            self.name_ids.get(cell.value) or self.label_ids[cell.key, ()]
            for cell in cells
            if not self.lexicon.fields[cell.key].values
        ]
        return _Example(units.ids, known_roles, [held.get(k, 0) for k in self.categorical], clues)

    def _estrange_openers(self, tokens: Tokens, units: Units) -> None:
        """Or every new word that opens a sentence, such as "Nestled", would pass for a name."""
        for place, first in enumerate(units.edges[:-1]):
            word = tokens.words[first]
            opens = first == 0 or tokens.words[first - 1] in SENTENCE_ENDS
            is_plain = word.isalpha() and word not in self.carriers and word not in FUNCTION_WORDS
            if opens and is_plain and units.ids[place] != NAME:
                units.ids[place] = STRANGER

    @staticmethod
    def _role_of_unmatched(
        words: tuple[str, ...], unit: int, roles: dict[tuple[str, ...], int]
    ) -> int:
        """A known name that the table lacks has some role. So has a part of one that it holds."""
        is_part = any(word in phrase for phrase in roles for word in words)
        return UNLABELLED if unit == NAME or is_part else 0


def _estrange(tokens: Tokens, units: Units, roles: dict[tuple[str, ...], int]) -> Units:
    unit_at = {edge: place for place, edge in enumerate(units.edges)}
    found = PhraseIndex((words, STRANGER) for words in roles if not words[0][0].isdigit())
    spans = [
        (unit_at[first], unit_at[stop], unit)
        for first, stop, unit in longest_first(found.find(tokens.words))
        if first in unit_at and stop in unit_at
    ]
    return merge(units, spans)


def _batches(examples: list[_Example], tagger: Tagger, seed: int) -> list[_Batch]:
    batches = []
    for group in by_length(examples, lambda _: 0, min(BATCH, len(examples) // 16 + 8), seed):
        ids, roles, held, clues = zip(*group, strict=True)
        windows = tagger.windows(ids)
        device = windows.ids.device
        batches.append(
            _Batch(
                windows,
                pad(roles, device)[windows.texts, windows.places],
                torch.tensor(held, dtype=torch.long, device=device),
                pad(clues, device),
            )
        )
    return batches


def _calibrate(reader: FlatReader, pairs: Sequence[Pair]) -> None:
    """Learn which values writers use for one another, and how far each field can be trusted."""
    tables, texts = zip(*pairs, strict=True)
    readings = []  # (key, said, held)
    for table, mentions in zip(
        tables, reader.mentions(texts, [reader.names(table) for table in tables]), strict=True
    ):
        cells = {cell.key: cell.items for cell in table}
        readings += [(m.key, m.value, cells[m.key]) for m in mentions if m.key in cells]

    for key, field in reader.lexicon.fields.items():
        swaps = Counter((words_of(v), words_of(held[0])) for k, v, held in readings if k == key)
        field.synonyms = _synonyms(field.values, swaps)
    read = Counter(key for key, _, _ in readings)
    right = Counter(
        key for key, said, held in readings if any(reader.same_value(key, said, v) for v in held)
    )
    reader.precision = {key: round(right[key] / read[key], 3) for key in read if right[key] >= 2}


def _synonyms(values: list[str], swaps: Counter[tuple[Phrase, Phrase]]) -> list[tuple[str, str]]:
    """Pairs that are swapped often, and mostly with each other: mere mistakes go everywhere."""
    if len(values) < 4:
        return []
    counts = np.array([[swaps[words_of(a), words_of(b)] for b in values] for a in values])
    uses = counts.sum(0) + counts.sum(1)
    mixed = (counts + counts.T) * (1 - np.eye(len(values)))
    partner = mixed.argmax(1)
    return [
        (values[a], values[b])
        for a, b in enumerate(partner)
        if a < b
        and partner[b] == a
        and mixed[a, b] >= max(3, MIN_SYNONYM_SHARE * min(uses[a], uses[b]))
    ]
