"""Training a planner from tables and texts: align them, learn to choose, learn to say."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import torch

from gentool.facts.cells.reader import CellReader
from gentool.nn.device import default_device
from gentool.nn.padding import Arrays, collate
from gentool.planner.alignment import Document, align
from gentool.planner.chooser import Chooser
from gentool.planner.features import Features, Situation, profile, situate
from gentool.planner.frames import learn_frames
from gentool.planner.guards import learn_guards
from gentool.planner.habits import Habits, learn_habits
from gentool.planner.model import Planner, Text
from gentool.planner.patterns import Repertoire
from gentool.planner.plainness import Plainness
from gentool.planner.sheet import Schema, Sheet
from gentool.planner.speaker import PLAIN, Speaker
from gentool.planner.tokens import END, UNSUPPORTED, Token
from gentool.planner.wording import Wording
from gentool.records import Cell, GentoolError, Table
from gentool.training.batches import by_length
from gentool.training.budget import Budget
from gentool.training.loop import Task, fit, step_seconds

Pairs = Sequence[tuple[Table, str]]

CHOOSER_WIDTH, SPEAKER_WIDTH = 64, 256
TABLES, SENTENCES = 16, 64  # in a batch
EPOCHS = 15
MIN_STEPS = 300
MIN_USES = 3
"""Of a word or a field, in plain sentences."""
MAX_WORDS = 4000
MAX_TOKENS = 150
"""In a sentence. A longer one is a list or a text with no stops, and no model to follow."""
REHEARSALS = 24  # tables


class _Utterance(NamedTuple):
    situation: Situation
    tokens: list[Token]
    plain: bool
    cells: list[Cell]


def train_planner(
    pairs: Pairs, valid: Pairs, reader: CellReader, budget: Budget, seed: int
) -> tuple[Planner, dict[str, Any]]:
    """The planner, and its training record. Each of its two networks gets the whole `budget`."""
    schema = Schema.learn([table for table, _ in pairs])
    sheets = [(Sheet(table, schema), text) for table, text in (*pairs, *valid)]
    aligned = align(reader, sheets)
    wording = Wording.learn(aligned[: len(pairs)])
    aligned = list(map(wording.generalise, aligned))
    aligned = list(map(Plainness(aligned[: len(pairs)]).mark, aligned))
    documents, held_out = aligned[: len(pairs)], aligned[len(pairs) :]
    plain = [s for document in documents for s in document.sentences if s.plain]
    repertoire = Repertoire.learn(documents)
    if not repertoire.patterns:
        raise GentoolError(
            "too few sentences name an entity and say only what its table holds; "
            "give more pairs, and check that each 'target' describes its 'table'"
        )
    uses = Counter(cell.key for cells, *_ in plain for cell in cells)
    sayable = sorted({key for key in uses if uses[key] >= MIN_USES}.union(repertoire.keys))

    chooser, choosing = _train_chooser(repertoire, documents, held_out, budget, seed)
    utterances, checks = (list(_utterances(schema, part)) for part in (documents, held_out))
    speaker, examples, saying = _train_speaker(utterances, checks, budget, seed)
    frames = learn_frames(
        (each.cells, each.situation, example["tokens"][1:].tolist())
        for each, example in zip(utterances, examples, strict=True)
        if each.plain and speaker.ids.keys() >= set(each.tokens)
    )
    other = speaker.ids[UNSUPPORTED]
    texts = [
        [[speaker.ids.get(t, other) for t in s.tokens] for s in d.sentences] for d in documents
    ]
    counts = learn_habits(texts, other)
    phrases, chances = map(torch.from_numpy, counts.values())
    counts |= learn_guards(examples, speaker, Habits(phrases, chances, len(speaker.tokens)))
    planner = Planner(schema, sayable, wording, frames, chooser, speaker, counts)
    _match_length(planner, sheets[: len(pairs) : max(1, len(pairs) // REHEARSALS)])
    return planner, {
        "pairs": len(pairs),
        "sentences": sum(len(document.sentences) for document in documents),
        "plain_sentences": len(plain),
        "seed": seed,
        "choosing": choosing,
        "saying": saying,
    }


def _train_chooser(
    repertoire: Repertoire,
    documents: Sequence[Document],
    held_out: Sequence[Document],
    budget: Budget,
    seed: int,
) -> tuple[Chooser, dict[str, float]]:
    torch.manual_seed(seed)
    features = Features.learn(profile(sheet, e) for sheet, _ in documents for e in sheet.rows)
    chooser = Chooser(features, repertoire, CHOOSER_WIDTH).to(default_device())
    train, valid = (
        _batches([chooser.example(document) for document in part], "steps", TABLES, seed)
        for part in (documents, held_out)
    )
    task = Task("Learning to choose", chooser, chooser.loss, train, valid, 1e-2, 0.1, patience=5)
    return chooser, _fit(task, budget, seed)


def _train_speaker(
    utterances: Sequence[_Utterance],
    held_out: Sequence[_Utterance],
    budget: Budget,
    seed: int,
) -> tuple[Speaker, list[Arrays], dict[str, float]]:
    torch.manual_seed(seed)
    uses = Counter(token for each in utterances if each.plain for token in each.tokens)
    words = [t for t, n in uses.most_common(MAX_WORDS) if n >= MIN_USES or t.kind != "word"]
    slots = [token for each in utterances for token in each.tokens if token.says_cell]
    tokens = list(dict.fromkeys([END, UNSUPPORTED, *words, *slots]))
    features = Features.learn(
        bag for (whole, points), *_ in utterances for bag in (whole, [PLAIN], *points)
    )
    speaker = Speaker(features, tokens, SPEAKER_WIDTH).to(default_device())
    known = set(tokens)

    def example(each: _Utterance) -> Arrays:
        return speaker.example(*each[:2], each.plain and known.issuperset(each.tokens))

    examples = [example(each) for each in utterances]
    checks = [example(each) for each in held_out if each.plain]
    pairs = zip(utterances, examples, strict=True)
    lessons = [own for each, own in pairs if UNSUPPORTED not in each.tokens]
    train, valid = (_batches(part, "tokens", SENTENCES, seed) for part in (lessons, checks))
    task = Task("Learning to say", speaker, speaker.loss, train, valid, 6e-3, 0.1, True, patience=5)
    return speaker, examples, _fit(task, budget, seed)


def _utterances(schema: Schema, documents: Sequence[Document]) -> Iterator[_Utterance]:
    keys = schema.keys
    for sheet, sentences in documents:
        kept = [each for each in sentences if each.cells and len(each.tokens) <= MAX_TOKENS]
        situations = situate(sheet, keys, [each.cells for each in kept])
        for situation, (cells, tokens, _, plain) in zip(situations, kept, strict=True):
            yield _Utterance(situation, tokens, plain, cells)


def _batches(
    examples: Sequence[Arrays], length: str, size: int, seed: int
) -> list[dict[str, torch.Tensor]]:
    groups = by_length(examples, lambda example: len(example[length]), size, seed)
    return [collate(group, default_device()) for group in groups]


def _fit(task: Task[Any], budget: Budget, seed: int) -> dict[str, float]:
    epoch = len(task.train)
    steps = budget.to_steps(
        epoch=epoch, default=max(MIN_STEPS, EPOCHS * epoch), step_seconds=lambda: step_seconds(task)
    )
    return fit(task, steps, seed)


def _match_length(planner: Planner, pairs: Sequence[tuple[Sheet, str]]) -> None:
    """Say more cells in place of what the texts said and no table holds."""
    sheets = [sheet for sheet, _ in pairs]
    wanted = sum(len(text.split()) for _, text in pairs)

    for attempt in range(3):
        plans = planner.plan(sheets)
        texts = planner.say(list(zip(sheets, plans, strict=True)))
        words = sum(len(s.split()) for t in texts if isinstance(t, Text) for s in t.sentences)
        if not words or (not attempt and words >= 0.85 * wanted):
            return
        cells = planner.quota or sum(len(cells) for plan in plans for cells in plan) / len(plans)
        planner.quota = round(cells * wanted / words)
