"""Training a template model: the reader, the planner, the HSMM in two stages, the templates."""

import random
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor

from gentool.facts.flat.reader import FlatReader
from gentool.facts.flat.training import train_flat_reader
from gentool.nn.device import default_device
from gentool.records import GentoolError, RecordError, Table
from gentool.templates.alignment import Alignment, align
from gentool.templates.examples import Example, encode, join, sentences, without_unsaid
from gentool.templates.hsmm import Size
from gentool.templates.lattice import log_likelihood
from gentool.templates.model import TemplateModel
from gentool.templates.survey import build_vocabulary
from gentool.templates.tensors import Batch, lengths_of
from gentool.templates.vocabulary import Vocabulary
from gentool.training.batches import by_length
from gentool.training.budget import Budget
from gentool.training.loop import Task, fit, step_seconds

Pair = tuple[Table, str]

BATCH = 128
EPOCHS = 8
MIN_STEPS = 600
MAX_STATE_STEPS = 400
MIN_FRAGMENTS = 2000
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
    model = TemplateModel(vocabulary, size, reader).to(default_device())
    return model, record | fit_networks(model, examples, held_out, budget, seed)


def fit_networks(
    model: TemplateModel,
    examples: list[Example],
    held_out: list[Example],
    budget: Budget,
    seed: int,
) -> dict[str, Any]:
    hsmm, planner = model.hsmm, model.planner
    size = min(BATCH, len(examples) // 32 + 16)
    train, valid = (
        [Batch.of(group, model.device) for group in by_length(part, _length, size, seed)]
        for part in (examples, held_out)
    )

    def per_word(batch: Batch, history: bool) -> Tensor:
        return -log_likelihood(hsmm(batch, history)).sum() / lengths_of(batch.tokens).sum()

    words = Task("Learning words", hsmm, lambda b: per_word(b, True), train, valid, 8e-3, 0.05)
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
    return vocabulary, _examples(corpus, vocabulary), _examples(align(valid, reader), vocabulary)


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


def _length(example: Example) -> int:
    return len(example.tokens)
