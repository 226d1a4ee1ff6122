"""A pretrained model's own generation settings, in gentool's terms."""

import math
from dataclasses import dataclass
from typing import Any

from gentool.pretrained.hub import Checkpoint
from gentool.records import GentoolError, notify
from gentool.search.sampler import Sampling
from gentool.search.writer import Decoding

MARGIN = 3.0
MOST_POSITIONS = 4096
NOT_FOLLOWED = {
    "repetition_penalty": 1.0,
    "encoder_no_repeat_ngram_size": 0,
    "typical_p": 1.0,
    "min_p": 0.0,
    "num_beam_groups": 1,
}


@dataclass(frozen=True)
class Generation:
    start: int  # what the decoder reads first, if it is given no text
    forced: list[int]  # the token that begins every output, if there is one
    ends: list[int]
    banned: list[int]
    positions: int  # the most tokens of a source, and of what the decoder reads
    decoding: Decoding
    sampling: Sampling

    @classmethod
    def of(cls, checkpoint: Checkpoint) -> "Generation":
        own = stated_settings(checkpoint)
        ends = own.get("eos_token_id", [])
        if not (ends := ends if isinstance(ends, list) else [ends]):
            raise GentoolError(f"{checkpoint.name}: the model writes no text; choose another")
        if left := [name for name, off in NOT_FOLLOWED.items() if own.get(name, off) != off]:
            notify(f"{checkpoint.name}: gentool does not apply the model's {', '.join(left)}")

        start = own.get("bos_token_id", int(ends[0]))
        bad_words = [word[0] for word in own.get("bad_words_ids", []) if len(word) == 1]
        stated = own.get("max_position_embeddings", own.get("n_positions", 512))
        return cls(
            own.get("decoder_start_token_id", start),
            [own["forced_bos_token_id"]] if "forced_bos_token_id" in own else [],
            ends,
            sorted({*bad_words, *own.get("suppress_tokens", [])} - {*ends}),
            positions=min(stated, MOST_POSITIONS),
            decoding=_decoding(own),
            # transformers keeps 50 tokens where a model states no number.
            sampling=Sampling(
                own.get("temperature", 1.0), own.get("top_k", 50), own.get("top_p", 1.0)
            ),
        )


def stated_settings(checkpoint: Checkpoint) -> dict[str, Any]:
    """Older models keep their generation settings in config.json."""
    stated = [*checkpoint.config.items(), *checkpoint.generation.items()]
    return {name: value for name, value in stated if value is not None}


def _decoding(own: dict[str, Any]) -> Decoding:
    """An encoder-decoder's `min_length` and `max_length` count its start token too."""
    least, most = own.get("min_new_tokens", 0), own.get("max_new_tokens")
    if own.get("is_encoder_decoder"):
        least = least or max(own.get("min_length", 0) - 1, 0)
        # 20 is transformers' fallback, which many a config.json repeats.
        if most is None and own.get("max_length", 20) != 20:
            most = own["max_length"] - 1 - ("forced_eos_token_id" in own)
    stops_early = own.get("early_stopping") is True
    return Decoding(
        beam=own.get("num_beams", 1),
        length_penalty=own.get("length_penalty", 1.0),
        length_offset=0,
        min_length=least,
        max_length=most,
        block_ngrams=own.get("no_repeat_ngram_size", 0),
        # Early stopping counts the hypotheses that end, so none may be dropped on the way.
        margin=math.inf if stops_early else MARGIN,
        early_stopping=stops_early,
    )
