"""How often a whole text uses each short phrase.

Sentences are said one by one, and left to itself each would take the same likeliest wording. So a
phrase earns the chance that a human text would use it once more than this text has so far.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

ORDER = 4
USES = 12
MIN_TEXTS = 4
MAX_PHRASES = 12_000


def learn_habits(texts: Sequence[Sequence[Sequence[int]]], ignored: int) -> dict[str, np.ndarray]:
    """From the token ids of each text's sentences.

    `phrases`, [phrase, 2], holds each one's beginning (a phrase, counted from 1; 0 is empty) and
    last token. `chances`, [phrase, USES], holds the share of texts with more than 0, 1... of it.
    """
    counts = [
        Counter(p for ids in text for p in _phrases(ids) if ignored not in p) for text in texts
    ]
    holders = Counter(phrase for count in counts for phrase in count)
    # Of two that are as common the shorter comes first, so every beginning is kept.
    ranked = sorted(holders, key=lambda phrase: (-holders[phrase], len(phrase), phrase))
    kept = [p for p in ranked[:MAX_PHRASES] if holders[p] >= MIN_TEXTS]
    ids = {phrase: index for index, phrase in enumerate([(), *kept])}
    chances = np.zeros((len(kept), USES), np.float32)
    for count in counts:
        for phrase, uses in count.items():
            if phrase in ids:
                chances[ids[phrase] - 1, :uses] += 1 / len(texts)
    phrases = np.array([(ids[phrase[:-1]], phrase[-1]) for phrase in kept], np.int32)
    return {"phrases": phrases.reshape(-1, 2), "chances": chances}


def _phrases(ids: Sequence[int]) -> Iterator[tuple[int, ...]]:
    for length in range(1, ORDER + 1):
        yield from zip(*(ids[start:] for start in range(length)), strict=False)


class Habits:
    """Phrase 0 is the empty one, and the last stands for all that are too rare to count."""

    def __init__(self, phrases: Tensor, chances: Tensor, tokens: int) -> None:
        self._phrases, self.rare = phrases, len(phrases) + 1
        self.longer = phrases.new_full((self.rare + 1, tokens), self.rare)  # [phrase, token]
        self.longer[phrases[:, 0], phrases[:, 1]] = torch.arange(1, self.rare).to(phrases)
        self.chances = torch.nn.functional.pad(chances, (0, 1, 1, 1))  # [phrase, USES + 1]

    def holding(self, marked: Tensor) -> Tensor:
        """[phrase]: whether it has any of the [token]s that are marked."""
        holds = torch.zeros(self.rare + 1, dtype=torch.bool)
        for _ in range(ORDER):
            holds[1:-1] = holds[self._phrases[:, 0]] | marked[self._phrases[:, 1]]
        return holds

    def unused(self, texts: int) -> Tensor:
        """[text, phrase] counts."""
        return self.longer.new_zeros((texts, self.rare + 1), dtype=torch.long)

    def rewards(self, used: Tensor) -> Tensor:
        """[text, phrase]."""
        return self.chances.gather(1, used.T.clamp(max=USES)).T

    def start(self, rows: int) -> Tensor:
        """[rows, ORDER]: the phrases of 0, 1, 2... tokens that end each row."""
        endings = self.longer.new_full((rows, ORDER), self.rare)
        endings[:, 0] = 0
        return endings

    def extend(self, endings: Tensor, tokens: Tensor) -> Tensor:
        longer = self.longer[endings[:, :-1], tokens[:, None]]
        return torch.cat([endings[:, :1], longer], 1)

    def phrases_in(self, sentences: Tensor) -> Tensor:
        """[sentence, token] ids to [sentence, phrases], with repeats."""
        found = [torch.zeros_like(sentences)]
        for length in range(ORDER):
            starts = found[-1][:, : sentences.shape[1] - length]
            found.append(self.longer[starts, sentences[:, length:]].long())
        return torch.cat(found[1:], 1)
