"""Training a template model: the reader, the planner, the HSMM in two stages, the templates."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor

from gentool.facts.flat.reader import FlatReader
from gentool.facts.flat.training import train_flat_reader
from gentool.nn.device import default_device
from gentool.records import GentoolError, RecordError, Table, attempt
from gentool.templates.alignment import Alignment, align
from gentool.templates.checking import is_grammatical
from gentool.templates.collocation import with_collocations
from gentool.templates.drafting import Effort
from gentool.templates.examples import (
    Example,
    encode,
    join,
    sentences,
    without_epithets,
    without_unsaid,
)
from gentool.templates.frames import with_frames
from gentool.templates.hsmm import Size
from gentool.templates.lattice import log_likelihood
from gentool.templates.model import TemplateModel
from gentool.templates.survey import build_vocabulary
from gentool.templates.tensors import Batch, lengths_of
from gentool.templates.vocabulary import Vocabulary
from gentool.templates.writing import Writer, subject_of
from gentool.training.batches import by_length
from gentool.training.budget import Budget
from gentool.training.loop import Task, fit, step_seconds

Pair = tuple[Table, str]

BATCH = 128
EPOCHS = 6
MIN_STEPS = 400
MAX_STATE_STEPS = 400
MIN_FRAGMENTS = 2000
MIN_GRAMMATICAL = 0.55  # with fewer such texts, the rules of grammar do not fit the corpus
REHEARSED, REHEARSED_SHARE = 3000, 0.3
WIDE = Effort(plans=12, width=20, n_best=1, margin=6.0)
MAX_CHARACTERS = 10_000


def refuse_long(pairs: list[Pair]) -> list[Pair]:
    if any(len(text) > MAX_CHARACTERS for _, text in pairs):
        raise RecordError(f"a 'target' has over {MAX_CHARACTERS:,} characters; split it")
    return pairs


def train_model(
    pairs: Sequence[Pair], valid: Sequence[Pair], size: Size, budget: Budget, seed: int
) -> tuple[TemplateModel, dict[str, Any]]:
    """The model and its training record."""
    record: dict[str, Any] = {"pairs": len(pairs), "seed": seed}
    reader = None
    if all(cell.entity is None for table, _ in pairs for cell in table):
        reader, record["reader"] = train_flat_reader(pairs, valid, Budget(), seed)
    vocabulary, examples, held_out = _prepare(pairs, valid, reader)
    record["pairs_used"] = len(examples)
    examples += _fragments(examples, seed)

    torch.manual_seed(seed)
    size = replace(size, dropout=0.1 if len(examples) > 10_000 else 0.4)
    model = TemplateModel(vocabulary, size, reader).to(default_device())
    record |= fit_networks(model, examples, held_out, budget, seed)
    rehearse(model, [table for table, _ in pairs], examples, record["steps"] // 3 + 1, seed)
    return model, record


def fit_networks(
    model: TemplateModel,
    examples: list[Example],
    held_out: list[Example],
    budget: Budget,
    seed: int,
) -> dict[str, Any]:
    hsmm, planner = model.hsmm, model.planner
    train, valid = (_batches(part, model.device, seed) for part in (examples, held_out))

    def per_word(batch: Batch, history: bool) -> Tensor:
        return -log_likelihood(hsmm(batch, history)).sum() / lengths_of(batch.tokens).sum()

    checks = 5 if len(held_out) >= 100 else 1  # a handful of texts would stop training at random
    words = Task(
        "Learning words", hsmm, lambda b: per_word(b, True), train, valid, 8e-3, 0.05, checks
    )
    states = replace(
        words,
        name="Learning states",
        loss=lambda b: per_word(b, False),
        learning_rate=0.3,
        weight_decay=0,
    )
    plans = replace(words, name="Learning plans", model=planner, loss=lambda b: -planner(b).mean())
    steps = budget.to_steps(
        epoch=len(train),
        default=max(MIN_STEPS, EPOCHS * len(train)),
        step_seconds=lambda: 1.4 * step_seconds(words),  # the other two tasks add to each step
    )
    record = {
        "plans": fit(plans, steps, seed),
        "states": fit(states, min(steps, MAX_STATE_STEPS), seed),
    }
    # The states have found their meanings. The history must not take those over.
    hsmm.emission.requires_grad_(False)
    hsmm.transition.requires_grad_(False)
    return {"steps": steps, **record, "words": fit(words, steps, seed)}


def rehearse(
    model: TemplateModel, tables: list[Table], examples: list[Example], steps: int, seed: int
) -> None:
    """Teach the planner the plans that a wide search ends on, so that a narrow one finds them.

    The likeliest plan is often not the plan of the likeliest text, which is the better one.
    """
    distinct = list(dict.fromkeys(tables))
    sample = random.Random(seed).sample(distinct, min(len(distinct), REHEARSED))
    subjects = (attempt(subject_of, table, model.vocabulary) for table in sample)
    jobs = [(s, s.brief()) for s in subjects if not isinstance(s, RecordError)]
    best = [text.example for text in Writer(model).write(jobs, [WIDE]) if text]
    copies = math.ceil(REHEARSED_SHARE * len(examples) / max(1, len(best)))
    batches = _batches(examples + copies * best, model.device, seed, by=lambda e: len(e.plan) // 6)
    planner = model.planner
    fit(
        Task("Rehearsing plans", planner, lambda b: -planner(b).mean(), batches, (), 4e-3),
        steps,
        seed,
    )


def _prepare(
    pairs: Sequence[Pair], valid: Sequence[Pair], reader: FlatReader | None
) -> tuple[Vocabulary, list[Example], list[Example]]:
    corpus = [alignment for alignment in align(pairs, reader) if alignment.anchors]
    if not corpus:
        raise GentoolError(
            "no text states a value of its table, so there is nothing to learn; "
            "check that 'target' describes 'table'"
        )
    fields = reader.lexicon.fields if reader else {}
    vocabulary = build_vocabulary(corpus, {key: f.values for key, f in fields.items() if f.values})
    if not reader:
        corpus = [a for a in corpus if _says_all(a, vocabulary)] or corpus
    examples = [without_epithets(e, vocabulary) for e in _examples(corpus, vocabulary)]
    sound = [example for example in examples if is_grammatical(example, vocabulary)]
    if len(sound) >= MIN_GRAMMATICAL * len(examples):
        examples = sound  # or the model would learn the writers' slips
    else:
        vocabulary = replace(vocabulary, verbs=[])
    held_out = _examples(align(valid, reader), vocabulary)
    return with_frames(with_collocations(vocabulary, examples), examples), examples, held_out


def _says_all(alignment: Alignment, vocabulary: Vocabulary) -> bool:
    """With no reader, a slot that is not copied was likely said in words that went unnoticed."""
    said = {anchor.slot for anchor in alignment.anchors}
    kinds = (vocabulary.kind(s) for index, s in enumerate(alignment.slots) if index not in said)
    return not any(kind and vocabulary.meanings[kind.meaning].required for kind in kinds)


def _examples(corpus: Sequence[Alignment], vocabulary: Vocabulary) -> list[Example]:
    texts = (sentences(encode(alignment, vocabulary)[0]) for alignment in corpus)
    return [join(parts) for parts in texts if parts]


def _fragments(examples: list[Example], seed: int) -> list[Example]:
    """Single sentences of longer texts: they teach tables smaller than any in training."""
    parts = [part for e in examples if len(split := sentences(e)) > 1 for part in split]
    count = min(len(parts), max(MIN_FRAGMENTS, len(examples) // 12))
    return [without_unsaid(part) for part in random.Random(seed).sample(parts, count)]


def _batches(
    examples: list[Example],
    device: torch.device,
    seed: int,
    by: Callable[[Example], int] = lambda example: len(example.tokens),
) -> list[Batch]:
    size = min(BATCH, len(examples) // 32 + 16)
    return [Batch.of(group, device) for group in by_length(examples, by, size, seed)]
