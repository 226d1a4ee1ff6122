"""Training a template model: the reader, the planner, the HSMM in two stages, the templates."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor

from gentool.facts.flat.training import train_flat_reader
from gentool.nn.device import default_device
from gentool.records import GentoolError, RecordError, Table
from gentool.templates.corpus.preparation import prepare
from gentool.templates.decoding.drafting import Effort
from gentool.templates.decoding.writing import Writer, subjects_of
from gentool.templates.examples import (
    Example,
)
from gentool.templates.model import TemplateModel
from gentool.templates.networks.hsmm import Size
from gentool.templates.networks.lattice import log_likelihood
from gentool.templates.networks.tensors import Batch, lengths_of
from gentool.training.batches import by_length
from gentool.training.budget import Budget
from gentool.training.loop import Task, fit, step_seconds

Pair = tuple[Table, str]

BATCH = 128
EPOCHS = 6
MIN_STEPS = 400
MAX_STATE_STEPS = 400
LARGE = 10_000  # examples: a corpus that needs little dropout
REHEARSED = 3000  # tables
REHEARSED_SHARE = 0.3  # their plans' weight, beside the writers'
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
    flat = {table[0].entity is None for table, _ in (*pairs, *valid)}
    if len(flat) > 1:
        raise GentoolError("some tables are objects of fields and some are cells; use one form")
    if flat == {True}:
        reader, record["reader"] = train_flat_reader(pairs, valid, Budget(), seed)
    vocabulary, texts, smaller, held_out = prepare(pairs, valid, reader, seed)
    record["pairs_used"] = len(texts)
    examples = texts + smaller

    torch.manual_seed(seed)
    size = replace(size, dropout=0.1 if len(examples) > LARGE else 0.4)
    model = TemplateModel(vocabulary, size, reader).to(default_device())
    record |= _fit_networks(model, examples, held_out, budget, seed)
    _rehearse(model, [table for table, _ in pairs], examples, record["steps"] // 3 + 1, seed)
    return model, record


def _fit_networks(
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

    words = Task(
        "Learning words",
        hsmm,
        lambda b: per_word(b, True),
        train,
        valid,
        learning_rate=8e-3,
        weight_decay=0.05,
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


def _rehearse(
    model: TemplateModel, tables: list[Table], examples: list[Example], steps: int, seed: int
) -> None:
    """Teach the planner the plans that a wide search ends on, so that a narrow one finds them.

    The likeliest plan is often not the plan of the likeliest text, which is the better one.
    """
    distinct = list(dict.fromkeys(tables))
    sample = random.Random(seed).sample(distinct, min(len(distinct), REHEARSED))
    jobs = [(subject, subject.brief()) for subject in subjects_of(sample, model.vocabulary)]
    best = [text.example for text in Writer(model).write(jobs, [WIDE]) if text]
    copies = math.ceil(REHEARSED_SHARE * len(examples) / max(1, len(best)))
    batches = _batches(examples + copies * best, model.device, seed, by=lambda e: len(e.plan) // 6)
    planner = model.planner
    fit(
        Task("Rehearsing plans", planner, lambda b: -planner(b).mean(), batches, (), 4e-3),
        steps,
        seed,
    )


def _batches(
    examples: list[Example],
    device: torch.device,
    seed: int,
    by: Callable[[Example], int] = lambda example: len(example.tokens),
) -> list[Batch]:
    size = min(BATCH, len(examples) // 32 + 16)
    return [Batch.of(group, device) for group in by_length(examples, by, size, seed)]
