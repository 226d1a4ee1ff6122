"""What a word or phrase claims, learned from where writers never use it.

"defeated" is hardly ever said of the side with fewer points, nor "led the bench" of a starter, nor
"assists" after a count of rebounds. The network leans the same way; a guard makes it a rule.
"""

from collections.abc import Iterable

import numpy as np
import torch

from gentool.nn.padding import Arrays
from gentool.planner.features import Features
from gentool.planner.habits import Habits

MAX_SHARE = 0.25
"""Of the uses that chance would give. It is not 0, since texts and alignments have mistakes."""
DOUBT = 1.5
"""Uses added to those that were seen, so that the absence of a rare phrase proves nothing."""


def learn_guards(
    examples: Iterable[Arrays], features: Features, habits: Habits
) -> dict[str, np.ndarray]:
    """From the speaker's examples, which feature rules out what.

    `word_guards`, [feature, token], hold at a point of a sentence, and `phrase_guards`,
    [feature, phrase], hold throughout it.
    """
    phrases, tokens = habits.longer.shape
    at_points = np.zeros((len(features), tokens), np.float32)
    in_sentences = np.zeros((len(features), phrases), np.float32)
    for example in examples:
        said = example["tokens"][1:]
        np.add.at(at_points, (example["points"][example["left"]], said[:, None]), 1)
        own = habits.phrases_in(torch.from_numpy(said[None]).to(habits.longer.device))
        in_sentences[np.ix_(example["whole"], [0, *own.unique().tolist()])] += 1
    in_sentences[:, habits.rare] = 0
    return {
        "word_guards": _rare_together(at_points, at_points.sum(1), features),
        "phrase_guards": _rare_together(in_sentences, in_sentences[:, 0], features),
    }


def _rare_together(together: np.ndarray, totals: np.ndarray, features: Features) -> np.ndarray:
    """A feature competes only with the other answers to its question."""
    _, question = np.unique(["", *(asked for asked, _ in features.known)], return_inverse=True)
    asked = np.zeros_like(together)
    np.add.at(asked, question, together)
    shares = totals / np.bincount(question, totals)[question].clip(1)
    guards: np.ndarray = together + DOUBT <= MAX_SHARE * asked[question] * shares[:, None]
    return guards
