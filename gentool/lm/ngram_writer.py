"""A Kneser-Ney model in its folder, and as a writer for the search."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from torch import Tensor

from gentool.lm.kneser_ney import END, START, KneserNey
from gentool.lm.ngram_words import UNKNOWN, Slots, flat_table, is_slot
from gentool.records import GentoolError, Record, RecordError, text_of, with_table
from gentool.search.beam import Stepper
from gentool.search.writer import Decoding, Reading, Search
from gentool.storage import ModelFolder
from gentool.text.tokens import tokenize

BATCH_SCORES = 20_000_000


@dataclass
class Source:
    slots: Slots
    prompt: list[int] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)
    """The words of a forced `prefix` that the model lacks, kept so that they come out again."""


class NgramWriter:
    """A model of tables' texts may use only the slots that the record's table fills."""

    def __init__(self, folder: ModelFolder) -> None:
        self.words: list[str] = folder.document("vocabulary.json")
        self.ids = {word: index for index, word in enumerate(self.words)}
        self.model = KneserNey(folder.config["order"], len(self.words), **folder.arrays())
        self.fields = frozenset(folder.config["fields"])
        self.decoding = Decoding(**folder.config["decoding"])
        self.vocabulary, self.device = folder.fingerprint, torch.device("cpu")
        self.batch_tokens = BATCH_SCORES // len(self.words)
        self._longest = folder.config["longest"]
        self._sayable = np.array([not is_slot(word) for word in self.words])
        self._sayable[START] = False

    def read(self, record: Record, whole: bool) -> Reading[Source]:
        if not self.fields:
            source = Source(Slots(()))
            prompt = self.encode(text_of(record, "text"), source) if "text" in record else []
            return Reading([Source(source.slots, prompt)])
        table = flat_table(record)
        if self.fields.isdisjoint(cell.key for cell in table):
            raise RecordError(
                "the model's texts said none of these fields; "
                "give --model one that was trained on such tables"
            )
        return Reading([Source(Slots(table))], record=with_table(record))

    def size(self, source: Source) -> int:
        return 1

    def longest(self, source: Source) -> int:
        return int(self._longest)

    def encode(self, text: str, source: Source) -> list[int]:
        parts = source.slots.split(text)
        ids = [self.ids.get(token, self.ids.get(word, UNKNOWN)) for token, word in parts]
        source.unknown = source.unknown or [
            word for index, (_, word) in zip(ids, parts, strict=True) if index == UNKNOWN
        ]
        return ids

    def decode(self, tokens: Sequence[int], source: Source) -> str:
        unknown = iter(source.unknown)
        parts: list[str] = []
        for token in tokens:
            word = next(unknown, "") if token == UNKNOWN else self.words[token]
            bare = word.lstrip()
            space, said = word.removesuffix(bare), source.slots.spellings.get(bare, bare)
            # A slot that followed a hyphen in training may follow a word here.
            fused = not space and parts and not tokenize(parts[-1][-1:] + said[:1]).words[1:]
            parts.append((" " if fused and said.isalnum() else space) + said)
        text = "".join(parts)
        return text if source.prompt else text.lstrip()

    def begin(self, sources: Sequence[Source], search: Search) -> tuple[Stepper[Any], Any]:
        if search.covered:
            raise GentoolError("the model has no attention; leave out --coverage-penalty")
        sayable = np.tile(self._sayable, (len(sources), 1))
        histories = self.model.begin(len(sources))
        for row, source in enumerate(sources):
            slots = (space + slot for slot in source.slots.spellings for space in ("", " ", "\n"))
            sayable[row, [self.ids[slot] for slot in slots if slot in self.ids]] = True
            for token in [START, *source.prompt][-self.model.order :]:
                histories[row] = self.model.extend(histories[row, None], np.array([token]))
        return _Stepper(self.model, sayable), (np.arange(len(sources)), histories)


_State = tuple[np.ndarray, np.ndarray]  # each row's source, and its history


@dataclass
class _Stepper:
    model: KneserNey
    sayable: np.ndarray  # [source, token]
    start_token: int = START
    end_token: int = END

    def step(self, state: _State, last: Tensor) -> tuple[Tensor, _State]:
        owners, histories = state
        if last[0] != START:  # which `begin` has read, with the prompt
            histories = self.model.extend(histories, last.numpy())
        chances = self.model.distributions(histories) * self.sayable[owners]
        return torch.from_numpy(chances).log_(), (owners, histories)

    def select(self, state: _State, rows: Tensor) -> _State:
        return state[0][rows.numpy()], state[1][rows.numpy()]
