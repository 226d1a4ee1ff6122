"""Running any other encoder-decoder or causal model a token at a time, through transformers."""

from dataclasses import dataclass, replace
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from gentool.nn.padding import pad
from gentool.pretrained.stepper import Tokens


@dataclass(frozen=True)
class State:
    cache: Any  # transformers' own, changed in place
    unread: Tensor  # [rows, tokens], the openings until the first step
    mask: Tensor  # [rows, tokens]; openings are padded on the left
    source: tuple[Tensor, Tensor] | None  # the encoder's states and their mask


@dataclass(frozen=True)
class GeneralDecoder:
    model: Any

    def begin(self, sources: Tokens, openings: Tokens) -> State:
        """A row for each input, with its source, if any, and its opening tokens."""
        device, source = self.model.device, None
        if self.model.config.is_encoder_decoder:
            mask = pad([[1] * len(tokens) for tokens in sources], device)
            encode = self.model.get_encoder()
            source = encode(input_ids=pad(sources, device), attention_mask=mask)[0], mask
        longest = max(map(len, openings))
        unread = pad([tokens[::-1] for tokens in openings], device)[:, :longest].flip(1)
        mask = pad([[1] * len(tokens) for tokens in openings], device)[:, :longest].flip(1)
        return State(None, unread, mask, source)

    def step(self, state: State, last: Tensor) -> tuple[Tensor, State]:
        """The logits of each row's next token, [rows, tokens]."""
        tokens, mask = (
            torch.cat([state.unread, last[:, None]], 1),
            F.pad(state.mask, (0, 1), value=1),
        )
        if state.source:
            encoded, source_mask = state.source
            inputs = {
                "decoder_input_ids": tokens,
                "encoder_outputs": (encoded,),
                "attention_mask": source_mask,
            }
        else:
            inputs = {
                "input_ids": tokens,
                "attention_mask": mask,
                "position_ids": (mask.cumsum(1) - 1).clamp(min=0)[:, -tokens.shape[1] :],
                "logits_to_keep": 1,
            }
        output = self.model(**inputs, cache=state.cache, use_cache=True)
        after = replace(state, cache=output.cache, unread=tokens[:, :0], mask=mask)
        return output.logits[:, -1], after

    def select(self, state: State, rows: Tensor) -> State:
        if state.cache is not None:
            state.cache.reorder_cache(rows)
        source = state.source and (state.source[0][rows], state.source[1][rows])
        return State(state.cache, state.unread[rows], state.mask[rows], source)
