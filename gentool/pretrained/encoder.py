"""A pretrained text encoder: tokens with their offsets in, a vector for each token out."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from gentool.nn.padding import pad
from gentool.pretrained.bert import Bert, first_position, is_bert
from gentool.pretrained.hub import Checkpoint
from gentool.records import GentoolError

_SPAN_HEAD = ("qa_outputs.weight", "qa_outputs.bias")


class Pieces(NamedTuple):
    """A whole text with no special tokens. `ids[i]` stands for the characters in `spans[i]`."""

    ids: list[int]
    spans: list[tuple[int, int]]


class Row(NamedTuple):
    """One input, special tokens included. Its last text begins at `ids[start]`."""

    ids: list[int]
    types: list[int]
    start: int


class Tokenizer:
    """A checkpoint's tokeniser, for texts that the caller cuts into rows."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        config = checkpoint.config
        self.max_tokens: int = config.get("max_position_embeddings", 512) - first_position(config)
        self._has_types = _has_types(config)
        self._tokenizer = checkpoint.tokenizer
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is only text
        self._frames = [self._tokenizer.encode("a"), self._tokenizer.encode("a", "a")]

    def __call__(self, texts: Sequence[str]) -> list[Pieces]:
        # Lone surrogates, which JSON can hold, become "?": the offsets stay true.
        clean = [text.encode(errors="replace").decode() for text in texts]
        encodings = self._tokenizer.encode_batch(clean, add_special_tokens=False)
        return [Pieces(encoding.ids, encoding.offsets) for encoding in encodings]

    def row(self, *texts: Sequence[int]) -> Row:
        """The ids of one text, or of two, among the special tokens that the model expects."""
        frame = self._frames[len(texts) - 1]
        ids: list[int] = []
        types: list[int] = []
        start, place = 0, -1
        for token, kind, special, before in zip(
            frame.ids,
            frame.type_ids,
            frame.special_tokens_mask,
            [1, *frame.special_tokens_mask],
            strict=False,
        ):
            if special:
                ids.append(token)
            elif before:
                start, place = len(ids), place + 1
                ids.extend(texts[place])
            types.extend([kind * self._has_types] * (len(ids) - len(types)))
        return Row(ids, types, start)


class Encoder(nn.Module):
    """The trainable form. With `spans`, each token's vector is its start and end logits."""

    def __init__(self, checkpoint: Checkpoint, *, spans: bool = False, new_head: bool = True):
        super().__init__()
        auto_class = "AutoModelForQuestionAnswering" if spans else "AutoModel"
        self.network = checkpoint.model(auto_class, new_head=new_head)
        self.width: int = 2 if spans else self.network.config.hidden_size
        self._spans, self._config = spans, checkpoint.config

    def forward(self, rows: Sequence[Row]) -> Tensor:
        """[rows, longest row, width]. What lies past a row's end means nothing."""
        device = self.network.device
        if device.type == "cpu" and is_bert(self._config):
            mixed = torch.is_autocast_enabled("cpu")
            dtype = torch.get_autocast_dtype("cpu") if mixed else torch.float32
            weights = dict(self.network.named_parameters())
            bert = Bert(self._config, weights, dtype, self.training and self.network.training)
            return _run(bert, [weights[name] for name in _SPAN_HEAD if self._spans], rows)
        ids = pad([row.ids for row in rows], device, fill=-1)
        inputs = {
            "input_ids": ids.masked_fill(ids < 0, self.network.config.pad_token_id or 0),
            "attention_mask": (ids >= 0).long(),
        }
        if _has_types(self._config):
            inputs["token_type_ids"] = pad([row.types for row in rows], device)
        output = self.network(**inputs)
        if self._spans:
            return torch.stack([output.start_logits, output.end_logits], dim=-1)
        return output.last_hidden_state


class FrozenEncoder:
    """`Encoder` for inference, at its fastest on `device`. Results are in fp32."""

    def __init__(
        self,
        checkpoint: Checkpoint,
        device: torch.device,
        dtype: torch.dtype,
        *,
        spans: bool = False,
    ) -> None:
        self._encode: Callable[[Sequence[Row]], Tensor]
        self._precision = torch.autocast(device.type, dtype, enabled=dtype != torch.float32)
        if device.type == "cpu" and is_bert(checkpoint.config):
            weights = checkpoint.weights()
            if spans and _SPAN_HEAD[0] not in weights:
                raise GentoolError(
                    f"{checkpoint.name}: not trained to find answers; choose a question-answering "
                    f"model, or train one with `gentool train reader --encoder {checkpoint.name}`"
                )
            head = [weights[name].float() for name in _SPAN_HEAD if spans]
            self._encode = partial(_run, Bert(checkpoint.config, weights, dtype), head)
        else:
            # Without spans, only a pooling layer can be missing, and it goes unused.
            self._encode = Encoder(checkpoint, spans=spans, new_head=not spans).to(device).eval()

    @torch.no_grad()
    def __call__(self, rows: Sequence[Row]) -> Tensor:
        with self._precision:
            return self._encode(rows).float()


def _run(bert: Bert, head: list[Tensor], rows: Sequence[Row]) -> Tensor:
    lengths = [len(row.ids) for row in rows]
    ids = torch.tensor([token for row in rows for token in row.ids])
    types = torch.tensor([kind for row in rows for kind in row.types])
    with torch.autocast("cpu", enabled=False):  # Bert casts for itself, and logits need fp32
        states = bert(ids, types, lengths)
        states = F.linear(states, *head) if head else states
    filled = torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]
    return states.new_zeros(*filled.shape, states.shape[1]).index_put_((filled,), states)


def _has_types(config: Mapping[str, Any]) -> bool:
    return config.get("type_vocab_size", 0) > 1
