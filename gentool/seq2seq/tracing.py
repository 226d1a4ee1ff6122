"""A seq2seq model's attention, copying and states, from one pass over finished outputs."""

from collections.abc import Sequence

import numpy as np

from gentool.nn.padding import collate
from gentool.search.inspection import Inspection
from gentool.seq2seq.codecs.codec import Source
from gentool.seq2seq.model import Seq2SeqWriter
from gentool.text.pieces import END


class Seq2SeqInspector:
    """An `Inspector`. Attention is the pointer's if there is one, else the decoder's own."""

    def __init__(self, writer: Seq2SeqWriter) -> None:
        self.writer = writer
        self.layout, self.decode_opening = writer.codec.layout, writer.codec.decode_opening

    def inspect(self, sources: Sequence[Source], outputs: Sequence[list[int]]) -> list[Inspection]:
        network, pairs = self.writer.network, list(zip(sources, outputs, strict=True))
        examples = [source.arrays | {"target": np.array([*said, END])} for source, said in pairs]
        batch = collate(examples, self.writer.device)
        memory = network.remember(batch)
        focus = network(batch, memory, self.writer.expert.expand(len(pairs)), watch=True)
        inspections = []
        for row, (real, said) in enumerate(zip(memory.mask, outputs, strict=True)):
            steps = (row, slice(len(said) + 1))
            attention = None if focus.attention is None else focus.attention[steps][:, real]
            if attention is not None and memory.places is not None:
                everywhere = attention.new_zeros(len(attention), sources[row].size)
                attention = everywhere.index_copy(1, memory.places[row, real], attention)
            copy = None if focus.gate is None else (-focus.gate[steps]).sigmoid()
            states = memory.states[row, real], focus.states[steps]
            inspections.append(Inspection(*states, attention, copy))
        return inspections
