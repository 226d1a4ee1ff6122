"""A reader on a pretrained encoder: one from the hub, or one that `train reader` tuned."""

from collections.abc import Callable, Sequence

from torch import Tensor

from gentool.pretrained.encoder import Pieces, Row, Tokenizer
from gentool.qa.windows import Window, context_logits

WINDOW = 384  # tokens, special ones included: what nearly every reader on the hub was trained on


class TunedReader:
    def __init__(
        self, tokenizer: Tokenizer, encode: Callable[[Sequence[Row]], Tensor], window: int = WINDOW
    ) -> None:
        self.tokenizer, self.encode = tokenizer, encode
        self.capacity = min(window, tokenizer.max_tokens) - len(tokenizer.row([], []).ids)

    def tokenize(self, texts: Sequence[str]) -> list[Pieces]:
        return self.tokenizer(texts)

    def __call__(self, windows: Sequence[Window[Pieces]]) -> Tensor:
        rows = [
            self.tokenizer.row(question.ids, context.ids[first:stop])
            for question, context, first, stop in windows
        ]
        return context_logits(self.encode(rows), [row.start for row in rows], windows)
