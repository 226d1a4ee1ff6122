"""A trained planner: its parts, its folder, and the way from a table to a document."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import nn

from gentool.nn.device import default_device
from gentool.nn.weights import load_arrays, to_arrays
from gentool.planner.chooser import Chooser
from gentool.planner.features import Features, situate
from gentool.planner.frames import Frame, shape_of
from gentool.planner.habits import Habits
from gentool.planner.patterns import Repertoire
from gentool.planner.plan import Plan
from gentool.planner.saying import Brief, Voice
from gentool.planner.sheet import Schema, Sheet
from gentool.planner.speaker import Speaker
from gentool.planner.tokens import OWN_NAME, Token, cast_of, spell_name
from gentool.planner.wording import Wording
from gentool.records import RecordError, field_key, in_parts
from gentool.storage import ModelFolder, save_model

BEAM = 5
LEAST_SCORE = -16.0
BATCH_ENTITIES = 4096
_COUNTS = ("word_guards", "phrase_guards", "phrases", "chances")


class Text(NamedTuple):
    sentences: list[str]
    score: float
    doubtful: list[str]
    """The sentences whose run of fields no text had, and whose new wording is unlikely."""


@dataclass
class Planner:
    schema: Schema
    sayable: list[str]
    """The keys of the fields that the speaker has learned."""
    wording: Wording
    frames: dict[str, list[Frame]]
    chooser: Chooser
    speaker: Speaker
    counts: dict[str, np.ndarray]
    """The guards, and the habits' phrases and chances."""
    quota: int = 0
    """The cells that make a text as long as the training texts, which also said other things."""

    def __post_init__(self) -> None:
        device, tokens = self.speaker.bias.device, self.speaker.tokens
        *guards, phrases, chances = (torch.from_numpy(self.counts[n]).to(device) for n in _COUNTS)
        self._voice = Voice(
            self.speaker, self.frames, Habits(phrases, chances, len(tokens)), *guards
        )
        self._names = [token for token in tokens if token.kind == "name"]
        self._keys = self.schema.keys

    @classmethod
    def load(cls, folder: ModelFolder) -> "Planner":
        config, words, arrays = folder.config, folder.document("vocabulary.json"), folder.arrays()
        patterns = [tuple(map(tuple, pattern)) for pattern in words["repertoire"]["patterns"]]
        repertoire = Repertoire(**words["repertoire"] | {"patterns": patterns})
        chooser = Chooser(Features(words["profiles"]), repertoire, config["chooser_width"])
        tokens = [Token(*token) for token in words["tokens"]]
        speaker = Speaker(Features(words["situations"]), tokens, config["speaker_width"])
        counts = {name: arrays.pop(name) for name in _COUNTS}
        load_arrays(
            nn.ModuleDict({"chooser": chooser, "speaker": speaker}), arrays, default_device()
        )
        frames = {shape: [Frame(*f) for f in own] for shape, own in words["frames"].items()}
        sayable = [field_key(field) for field in config["fields"]]
        schema, wording = Schema(**words["schema"]), Wording(words["spelled"], words["plurals"])
        return cls(schema, sayable, wording, frames, chooser, speaker, counts, config["quota"])

    def save(self, path: Path, training: dict[str, Any]) -> None:
        config = {
            "kind": "planner",
            "fields": [field for field in self.schema.fields if field_key(field) in self.sayable],
            "chooser_width": self.chooser.history.hidden_size,
            "speaker_width": self.speaker.lstm.hidden_size,
            "quota": self.quota,
            "training": training,
        }
        words = {
            "schema": asdict(self.schema),
            **asdict(self.wording),
            "frames": {shape: list(map(list, own)) for shape, own in self.frames.items()},
            "profiles": self.chooser.features.known,
            "repertoire": asdict(self.chooser.repertoire),
            "situations": self.speaker.features.known,
            "tokens": [list(token) for token in self.speaker.tokens],
        }
        arrays = to_arrays(nn.ModuleDict({"chooser": self.chooser, "speaker": self.speaker}))
        save_model(path, config, arrays | self.counts, {"vocabulary.json": words})

    def plan(self, sheets: Sequence[Sheet]) -> list[Plan]:
        size = max(1, BATCH_ENTITIES // max((len(sheet.rows) for sheet in sheets), default=1))
        batches = in_parts(sheets, size)
        return [plan for batch in batches for plan in self.chooser.plan(batch, self.quota)]

    def say(self, jobs: Sequence[tuple[Sheet, Plan]], beam: int = BEAM) -> list[Text | RecordError]:
        briefs = [list(self._briefs(sheet, plan)) for sheet, plan in jobs]
        texts: list[Text | RecordError] = []
        for own, found in zip(briefs, self._voice.say(briefs, beam), strict=True):
            said = [each for each in found if each]
            if len(said) < len(own):
                texts.append(
                    RecordError(
                        f"the model found no way to say sentence {found.index(None) + 1} of the "
                        "plan; give 'use_plan' shorter sentences, each about one entity"
                    )
                )
                continue
            sentences = [self._render(b, each.tokens) for b, each in zip(own, said, strict=True)]
            doubtful = [
                sentence
                for sentence, (_, cells, _), (_, score) in zip(sentences, own, said, strict=True)
                if shape_of(cells) not in self.frames and score < LEAST_SCORE - len(cells)
            ]
            texts.append(Text(sentences, sum(each.score for each in said), doubtful))
        return texts

    def _briefs(self, sheet: Sheet, plan: Plan) -> Iterator[Brief]:
        known: set[str | None] = set()
        for cells, situation in zip(plan, situate(sheet, self._keys, plan), strict=True):
            cast = cast_of(sheet, cells)
            names = {
                token: name
                for token in self._names
                if (entity := cast.get(token.role))
                and (entity in known or OWN_NAME in token.text)  # in full, until it has been met
                and (name := spell_name(sheet, entity, token.text))
            }
            yield Brief(situation, cells, names)
            known.update(cell.entity for cell in cells)

    def _render(self, brief: Brief, ids: Sequence[int]) -> str:
        tokens = [self.speaker.tokens[index] for index in ids]
        return self.wording.render(tokens, brief.cells, brief.names)
