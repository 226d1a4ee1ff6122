"""The reader that `train reader` makes when it is given no encoder."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor

from gentool.nn.device import mixed_precision
from gentool.nn.weights import load_arrays, to_arrays
from gentool.qa.lexicon import UNKNOWN, Column, Lexicon, Words
from gentool.qa.network import Network, Sizes
from gentool.qa.windows import Window, context_logits
from gentool.storage import ModelFolder, save_model

_LEXICON = "lexicon.json"
_PADDING_STEP = 8  # few distinct shapes, for the sake of kernel caches


class ScratchReader:
    def __init__(self, lexicon: Lexicon, sizes: Sizes, device: torch.device) -> None:
        self.lexicon, self.device = lexicon, device
        self.network = Network(sizes, len(lexicon)).to(device)
        self.capacity = sizes.window - 1

    @classmethod
    def load(cls, folder: ModelFolder, device: torch.device) -> Self:
        sizes = Sizes(**folder.config["sizes"])
        reader = cls(Lexicon(**folder.document(_LEXICON), buckets=sizes.buckets), sizes, device)
        load_arrays(reader.network, folder.arrays(), device)
        return reader

    def save(self, path: Path, config: Mapping[str, Any]) -> None:
        lexicon = {key: getattr(self.lexicon, key) for key in ("counts", "texts", "language")}
        config = {**config, "sizes": asdict(self.network.sizes)}
        save_model(path, config, to_arrays(self.network), {_LEXICON: lexicon})

    def tokenize(self, texts: Sequence[str]) -> list[Words]:
        return list(map(self.lexicon, texts))

    def __call__(self, windows: Sequence[Window[Words]]) -> Tensor:
        """A row is a token that stands for "no answer", the question, then the context."""
        length = 1 + max(window.size for window in windows)
        words = np.zeros((len(windows), length + -length % _PADDING_STEP, len(Column)), np.int32)
        words[:, 0, Column.WORD] = UNKNOWN
        starts = [1 + len(window.question.spans) for window in windows]
        for row, start, (question, context, first, stop) in zip(
            words, starts, windows, strict=True
        ):
            row[1:start] = question.features
            row[:start, Column.SENTENCE] = -1
            row[start : start + stop - first] = context.features[first:stop]
        inputs = (torch.from_numpy(words), torch.tensor(starts)[:, None])
        with mixed_precision(self.device):
            logits = self.network(
                *(x.to(self.device, non_blocking=True) for x in inputs), max(starts)
            )
        return context_logits(logits, starts, windows)
