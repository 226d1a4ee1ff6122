"""Training a template model: the reader, the planner, the HSMM in two stages, and rehearsals."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor

from gentool.facts.flat.training import train_flat_reader
from gentool.nn.device import default_device
from gentool.records import GentoolError, RecordError, Table
from gentool.templates.corpus.preparation import prepare
from gentool.templates.examples import Example
from gentool.templates.model import TemplateModel
from gentool.templates.networks.hsmm import Size
from gentool.templates.networks.lattice import log_likelihood
from gentool.templates.networks.tensors import Batch, lengths_of
from gentool.templates.rehearsal import best_texts
from gentool.training.batches import by_length
from gentool.training.budget import Budget
from gentool.training.loop import Task, fit, step_seconds

Pair = tuple[Table, str]

BATCH = 128
EPOCHS, MIN_STEPS = 6, 400
MAX_STATE_STEPS = 400
LARGE = 10_000  # examples: a corpus that needs little dropout
REHEARSALS = 2
REHEARSED_SHARE = 0.5  # the weight of the rehearsed texts, beside the writers'
STEP_COST = 1.8  # of all the tasks together, for each step of the main one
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
    flat = {table[0].entity is None for table, _ in (*pairs, *valid)}
    if len(flat) > 1:
        raise GentoolError("some tables are objects of fields and some are cells; use one form")
    reader = None
    if flat == {True}:
        reader, record["reader"] = train_flat_reader(pairs, valid, Budget(), seed)
    vocabulary, texts, smaller, held_out = prepare(pairs, valid, reader, seed)
    examples = texts + smaller

    torch.manual_seed(seed)
    size = replace(size, dropout=0.1 if len(examples) > LARGE else 0.4)
    model = TemplateModel(vocabulary, size, reader).to(default_device())
    plans, states, words = _tasks(model, examples, held_out, seed)
    steps = budget.to_steps(
        epoch=len(words.train),
        default=max(MIN_STEPS, EPOCHS * len(words.train)),
        step_seconds=lambda: STEP_COST * step_seconds(words),
    )
    record |= {"pairs_used": len(texts), "steps": steps}
    record["plans"] = fit(plans, steps, seed)
    record["states"] = fit(states, min(steps, MAX_STATE_STEPS), seed)
    # The states have found their meanings. The history must not take those over.
    model.hsmm.emission.requires_grad_(False)
    model.hsmm.transition.requires_grad_(False)
    record["words"] = fit(words, steps, seed)

    for turn in range(REHEARSALS):
        best = best_texts(model, pairs, seed + turn)
        copies = math.ceil(REHEARSED_SHARE * len(examples) / max(1, len(best)))
        plans, _, words = _tasks(model, examples + copies * best, [], seed)
        fit(replace(plans, name="Rehearsing plans", learning_rate=4e-3), steps // 3 + 1, seed)
        fit(replace(words, name="Rehearsing words", learning_rate=2e-3), steps // 7 + 1, seed)
    return model, record


def _tasks(
    model: TemplateModel, examples: list[Example], held_out: list[Example], seed: int
) -> tuple[Task[Batch], Task[Batch], Task[Batch]]:
    """For the planner, for the HSMM's states alone, and for the whole HSMM."""

    def batches(part: list[Example], length: Callable[[Example], int]) -> list[Batch]:
        size = min(BATCH, len(part) // 32 + 16)
        return [Batch.of(group, model.device) for group in by_length(part, length, size, seed)]

    def word_loss(batch: Batch, history: bool = True) -> Tensor:
        return -log_likelihood(model.hsmm(batch, history)).sum() / lengths_of(batch.tokens).sum()

    train, valid = (batches(part, lambda e: len(e.tokens)) for part in (examples, held_out))
    words = Task(
        "Learning words",
        model.hsmm,
        word_loss,
        train,
        valid,
        learning_rate=8e-3,
        weight_decay=0.05,
    )
    states = replace(
        words,
        name="Learning states",
        loss=lambda batch: word_loss(batch, history=False),
        learning_rate=0.3,
        weight_decay=0,
    )
    plans = replace(
        words,
        name="Learning plans",
        model=model.planner,
        loss=lambda batch: -model.planner(batch).mean(),
        train=batches(examples, lambda e: len(e.plan) // 6),  # so that like plans do not crowd one
    )
    return plans, states, words
