"""What a reader is, and the overlapping windows in which it reads a long context."""

from collections.abc import Iterable, Sequence
from typing import Generic, NamedTuple, Protocol, TypeVar

import torch
from torch import Tensor

from gentool.records import RecordError, in_parts

MAX_CONTEXT = 2_000_000  # characters
IMPOSSIBLE = -1e4  # the logit of padding


class Tokenized(Protocol):
    @property
    def spans(self) -> Sequence[tuple[int, int]]:
        """Each token's characters."""


T = TypeVar("T", bound=Tokenized)


class Window(NamedTuple, Generic[T]):
    """A question, and the context's tokens from `first` up to `stop`."""

    question: T
    context: T
    first: int
    stop: int

    @property
    def size(self) -> int:
        return len(self.question.spans) + self.stop - self.first


class Reader(Protocol[T]):
    capacity: int
    """The tokens of question and context that one window holds."""

    def tokenize(self, texts: Sequence[str]) -> list[T]: ...

    def __call__(self, windows: Sequence[Window[T]]) -> Tensor:
        """Start and end logits, [windows, 1 + longest context, 2]. Place 0 is "no answer"."""


def tokenize_all(reader: Reader[T], texts: Iterable[str]) -> dict[str, T]:
    """Many questions share a context, which is then tokenised once."""
    distinct = list(dict.fromkeys(texts))
    chunks = in_parts(distinct, 1024)
    tokenized = (each for chunk in chunks for each in reader.tokenize(chunk))
    return dict(zip(distinct, tokenized, strict=True))


def check_sizes(question: str, contexts: Iterable[str]) -> None:
    if not question:
        raise RecordError("'question' is empty; ask something")
    if sum(map(len, contexts)) > MAX_CONTEXT:
        raise RecordError(
            f"there are over {MAX_CONTEXT:,} characters to read; choose passages with `retrieve`"
        )


def cut_windows(question: T, context: T, capacity: int) -> list[Window[T]]:
    """Every token is in one. Neighbours overlap by a third, so that no answer is cut in both."""
    room, length = capacity - len(question.spans), len(context.spans)
    if room < capacity // 2:
        raise RecordError(
            f"the question has {len(question.spans):,} tokens, and this reader takes "
            f"{capacity - capacity // 2}; shorten it"
        )
    overlap = capacity // 3
    firsts = range(0, max(length - overlap, 1), room - overlap) if length else ()
    return [Window(question, context, first, min(first + room, length)) for first in firsts]


def context_logits(logits: Tensor, starts: Sequence[int], windows: Sequence[Window[T]]) -> Tensor:
    """A reader's result, from logits for whole rows whose contexts begin at `starts`."""
    lengths = [window.stop - window.first for window in windows]
    offsets, ends = torch.tensor([starts, lengths]).to(logits.device, non_blocking=True)[..., None]
    places = torch.arange(max(lengths) + 1, device=logits.device)
    columns = ((places + offsets - 1) * (places > 0)).clamp(max=logits.shape[1] - 1)
    chosen = logits.float().gather(1, columns[..., None].expand(-1, -1, 2))
    return chosen.masked_fill((places > ends)[..., None], IMPOSSIBLE)
