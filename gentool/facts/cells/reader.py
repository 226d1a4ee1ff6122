"""From the network's probabilities to facts with their spans."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch

from gentool.facts.cells.mentions import Lexicon, Passage, entities_of
from gentool.facts.cells.network import Network, make_batch
from gentool.facts.fact import Fact
from gentool.nn.device import default_device
from gentool.nn.weights import load_arrays, to_arrays
from gentool.records import Table, field_key
from gentool.storage import ModelFolder, save_model
from gentool.text.numbers import numbers_in
from gentool.text.tokens import tokenize, words_of

MIN_CHANCE = 0.5
BATCH_WORDS = 8192


class CellReader:
    def __init__(
        self, lexicon: Lexicon, network: Network, columns: list[str], precision: dict[str, float]
    ) -> None:
        self.lexicon = lexicon
        self.network = network
        self.columns = columns  # every field of the training tables, in the network's order
        self.precision = precision  # how often the training tables bore out each field's facts

    @classmethod
    def load(cls, folder: ModelFolder) -> "CellReader":
        lexicon, config = Lexicon(**folder.document("lexicon.json")), folder.config
        network = Network(len(lexicon.ids), len(config["columns"]))
        load_arrays(network, folder.arrays(), default_device())
        return cls(lexicon, network, config["columns"], config["precision"])

    def save(self, path: Path, training: dict[str, Any]) -> None:
        config = {
            "kind": "facts",
            "tables": "cells",
            "fields": [field for field in self.columns if field_key(field) in self.fields],
            "columns": self.columns,
            "precision": self.precision,
            "training": training,
        }
        save_model(path, config, to_arrays(self.network), {"lexicon.json": asdict(self.lexicon)})

    @property
    def fields(self) -> Collection[str]:
        return self.precision.keys()

    def names(self, table: Table) -> list[str]:
        return entities_of(table)

    def agrees(self, fact: Fact, value: str) -> bool:
        return fact.value.casefold() in wordings(value)

    def read(self, texts: Sequence[str], names: Sequence[Sequence[str]]) -> list[list[Fact]]:
        return self.read_passages(
            [self.lexicon.passage(tokenize(text), n) for text, n in zip(texts, names, strict=True)]
        )

    def read_passages(self, passages: Sequence[Passage]) -> list[list[Fact]]:
        facts: list[list[Fact]] = [[] for _ in passages]
        for group in _groups(passages):
            for row, fact in self._read_batch([passages[index] for index in group]):
                facts[group[row]].append(fact)
        return facts

    @torch.inference_mode()
    def _read_batch(self, passages: Sequence[Passage]) -> Iterator[tuple[int, Fact]]:
        batch = make_batch(passages, self.lexicon.ids, self.network.embed.weight.device)
        chances, _ = self.network(batch)  # [value, nearby, field]
        # An entity that is named twice must not lose to a rival by splitting its vote.
        entities = batch.entities[batch.nearby]
        pooled = (entities[:, :, None] == entities[:, None, :]).float() @ chances
        pooled[batch.nearby < 0] = 0
        chance, best = pooled.flatten(1).max(1)
        slot, column = torch.unravel_index(best, pooled.shape[1:])
        subject = batch.nearby.gather(1, slot[:, None])[:, 0]
        chosen = torch.stack([torch.arange(len(best), device=best.device), subject, column], 1)

        values = [(row, value) for row, passage in enumerate(passages) for value in passage.values]
        names = [name.value for passage in passages for name in passage.names]
        for index, name, field in chosen[chance > MIN_CHANCE].tolist():
            if field_key(self.columns[field]) in self.fields:
                row, (_, value, start, end) = values[index]
                yield row, Fact(names[name], self.columns[field], value, start, end)


def wordings(value: str) -> set[str]:
    """The mentions that state a value: itself, or its one number, as 12.5 states "$12.50"."""
    numbers = numbers_in(value)
    is_amount = len(numbers) == 1 and len(words_of(value)) <= 3
    return {value.casefold(), *numbers} if is_amount else {value.casefold()}


def _groups(passages: Sequence[Passage]) -> Iterator[list[int]]:
    """The indices of the passages that name anyone, in batches of like length."""
    named = [index for index, passage in enumerate(passages) if passage.names]
    named.sort(key=lambda index: len(passages[index].words))
    while named:
        size = max(1, BATCH_WORDS // len(passages[named[-1]].words))
        yield named[-size:]
        del named[-size:]
