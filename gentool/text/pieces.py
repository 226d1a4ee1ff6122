"""A SentencePiece vocabulary that can spell any text, and gives it back exactly."""

import base64
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Self

import sentencepiece

from gentool.text.sampling import sample

PAD, START, END, SEPARATOR, GLUE, UNKNOWN = range(6)
_BYTES_AND_CONTROLS = 256 + 6
_BLANKS = re.compile(r"[^\S\n]+")
_LINES = re.compile(r".{1,900}(?= |$)|.{900}", re.DOTALL)


def tidy(text: str) -> str:
    """Composed accents, single spaces and bare newlines: the form in which a model sees text."""
    lines = _BLANKS.sub(" ", unicodedata.normalize("NFC", text)).split("\n")
    # A lone surrogate is no character, and SentencePiece would refuse the whole text.
    return "\n".join(filter(None, map(str.strip, lines))).encode(errors="replace").decode()


class Pieces:
    def __init__(self, document: dict[str, str]) -> None:
        self.document = document
        """For a model folder."""
        self.processor = sentencepiece.SentencePieceProcessor(
            model_proto=base64.b64decode(document["sentencepiece"])
        )

    @classmethod
    def learn(cls, texts: Iterable[str], most: int) -> Self:
        """At most about `most` pieces, and fewer if the texts have few words that recur."""
        # In lines that are short enough for the trainer, which also refuses an empty corpus.
        some = map(tidy, sample(texts, len)[0])
        lines = [" a", *(line for text in some for line in _LINES.findall(" " + text))]
        alphabet = _BYTES_AND_CONTROLS + len(set(chain.from_iterable(lines)))
        words = Counter(chain.from_iterable(map(str.split, lines)))
        recurring = sum(count >= 3 for count in words.values())
        model = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(lines),
            model_writer=model,
            model_type="bpe",
            vocab_size=max(min(most, alphabet + 4 * recurring), alphabet),
            hard_vocab_limit=False,
            byte_fallback=True,
            character_coverage=0.9999,
            normalization_rule_name="identity",
            add_dummy_prefix=False,
            remove_extra_whitespaces=False,
            pad_id=PAD,
            bos_id=START,
            eos_id=END,
            control_symbols=["<sep>", "<glue>"],
            unk_id=UNKNOWN,
            num_threads=1,
            minloglevel=2,
        )
        return cls({"sentencepiece": base64.b64encode(model.getvalue()).decode()})

    def __len__(self) -> int:
        return int(self.processor.get_piece_size())

    def encode(self, text: str) -> list[int]:
        """The pieces of the tidied text, with no START or END."""
        text = tidy(text)
        return self.spell(" " + text) if text else []

    def decode(self, tokens: Sequence[int]) -> str:
        return self.join(tokens).strip()

    def spell(self, part: str) -> list[int]:
        """The pieces of part of a tidy text, in which a word begins with its space."""
        return list(self.processor.encode(part))

    def join(self, tokens: Sequence[int]) -> str:
        return str(self.processor.decode(list(tokens)))
