"""Pretrained models as writers, for `translate` and `sample`. A source is a list of tokens."""

import hashlib
from collections.abc import Sequence
from typing import Any

from gentool.nn.device import default_device, inference_dtype
from gentool.nn.packed import pack_linears
from gentool.pretrained.decoder import NativeDecoder
from gentool.pretrained.families import build_network
from gentool.pretrained.general import GeneralDecoder
from gentool.pretrained.generation import Generation
from gentool.pretrained.hub import Checkpoint
from gentool.pretrained.stepper import (
    Decoder,
    LogitStepper,
    batch_tokens,
    continuing,
    prompt_of,
    within_limit,
)
from gentool.pretrained.wording import split_instruction, wording
from gentool.records import Record, RecordError, with_table
from gentool.search.beam import Stepper
from gentool.search.parts import by_sentence, by_window
from gentool.search.writer import Reading, Search, Writer

Source = list[int]

MOST_TRANSLATED = 128  # tokens at once; past about this, translation models skip sentences
USUAL_OUTPUT, LONG_OUTPUT = 48, 128  # tokens
TRANSLATORS = {"marian", "m2m_100", "fsmt"}


def hub_writer(checkpoint: Checkpoint) -> Writer[Source]:
    return EncoderDecoder(checkpoint) if checkpoint.has_encoder else Causal(checkpoint)


class _HubWriter:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint, self.tokenizer = checkpoint, checkpoint.tokenizer
        self.generation = generation = Generation.of(checkpoint)
        self.decoding, self.sampling = generation.decoding, generation.sampling
        spellings = map(self.tokenizer.id_to_token, range(self.tokenizer.get_vocab_size()))
        self.vocabulary = hashlib.sha256(ascii(list(spellings)).encode()).hexdigest()
        self.device = default_device()
        self.batch_tokens = batch_tokens(self.device)
        end, *others = generation.ends
        self.stepper = LogitStepper(
            self._decoder(), self.device, end, others, generation.banned, generation.forced
        )

    def encode(self, text: str, source: Source) -> list[int]:
        return self.generation.forced + self.checkpoint.output_tokens(text)

    def _decoder(self) -> Decoder:
        dtype = inference_dtype(self.device)
        if network := build_network(self.checkpoint, self.device, dtype):
            return NativeDecoder(network)
        model = self.checkpoint.writing_model().to(self.device, dtype).requires_grad_(False)
        pack_linears(model, dtype)
        return GeneralDecoder(model)

    def _read(self, text: str) -> tuple[Source, Record]:
        """The tokens, and a note of any characters that have none."""
        encoding = self.checkpoint.tokenize(text)
        unknown = self.tokenizer.token_to_id("<unk>")
        spans = zip(encoding.ids, encoding.offsets, strict=True)
        lost = dict.fromkeys(text[start:end] for token, (start, end) in spans if token == unknown)
        return encoding.ids, {"omitted": list(lost)} if lost else {}


class EncoderDecoder(_HubWriter):
    def read(self, record: Record, whole: bool) -> Reading[Source]:
        usual = "question" if {"question", "context"} <= record.keys() else "text"
        form = self.checkpoint.generation.get("form", usual)
        reading = self._parts(within_limit(wording(record, form)), whole or form != "text")
        reading.room = self.generation.positions - 1
        reading.record = with_table(record) if form == "table" else None
        return reading

    def _parts(self, text: str, whole: bool) -> Reading[Source]:
        positions = self.generation.positions
        instruction, body = split_instruction(text)
        if not body.strip():
            return Reading([])
        tokens, notes = self._read(text)
        translates = instruction.lower().startswith("translate") or self._translates
        limit = min(MOST_TRANSLATED, positions) if translates else positions
        if len(tokens) <= limit or whole:
            if len(tokens) > positions:
                tokens, notes = [*tokens[: positions - 1], tokens[-1]], notes | {"truncated": True}
            return Reading([tokens], notes=notes)

        limit -= len(self.checkpoint.tokenize(instruction))
        if translates:
            parts, gaps = by_sentence(body, self._size, limit)
        else:
            parts, gaps = by_window(body, self._size, limit - positions // 50), []
            notes["windows"] = len(parts)
        sources = [self.checkpoint.tokenize(instruction + part).ids for part in parts]
        if max(map(len, sources)) > positions:  # the gaps between sentences have tokens too
            raise RecordError("the text is mostly blank space; tidy it, or give --truncate")
        return Reading(sources, gaps, notes)

    def size(self, source: Source) -> int:
        """A beam shares its source's keys, so those cost less than the output's."""
        return len(source) // 2 + USUAL_OUTPUT

    def longest(self, source: Source) -> int:
        return max(2 * len(source), 2 * LONG_OUTPUT)

    def decode(self, tokens: Sequence[int], source: Source) -> str:
        return str(self.tokenizer.decode(list(tokens)))

    def begin(self, sources: Sequence[Source], search: Search) -> tuple[Stepper[Any], Any]:
        return self.stepper.begin(sources, [[self.generation.start]] * len(sources), search)

    @property
    def _translates(self) -> bool:
        by_design = self.checkpoint.config["model_type"] in TRANSLATORS
        return bool(self.checkpoint.generation.get("translates", by_design))

    def _size(self, text: str) -> int:
        return len(self.checkpoint.output_tokens(text))


class Causal(_HubWriter):
    """Its source is the text to continue."""

    def read(self, record: Record, whole: bool) -> Reading[Source]:
        tokens, notes = self._read(prompt_of(record))
        opening = [self.generation.start]
        if not tokens or (self.checkpoint.generation.get("opens_texts") and tokens[:1] != opening):
            tokens = opening + tokens
        return continuing(tokens, self.generation.positions, notes)

    def size(self, source: Source) -> int:
        return len(source) + LONG_OUTPUT

    def longest(self, source: Source) -> int:
        return LONG_OUTPUT

    def decode(self, tokens: Sequence[int], source: Source) -> str:
        """After the source's end, since some tokenizers drop the space that begins a text."""
        before, after = (self.tokenizer.decode([*source[-8:], *said]) for said in ((), tokens))
        return str(after[len(before) :])

    def begin(self, sources: Sequence[Source], search: Search) -> tuple[Stepper[Any], Any]:
        return self.stepper.begin([], sources, search)
