"""What a word or phrase claims, learned from where writers never use it.

"defeated" is hardly ever said of the side with fewer points, nor "led the bench" of a starter, nor
"assists" after a count of rebounds. The network leans the same way; a guard makes it a rule.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import pairwise

import numpy as np
import torch

from gentool.nn.padding import Arrays
from gentool.planner.features import Features, may_be_claimed
from gentool.planner.habits import Habits
from gentool.planner.speaker import Speaker
from gentool.text.english import FUNCTION_WORDS

MAX_SHARE = 0.45
"""Of the uses that chance would give. It is not 0, since texts and alignments have mistakes."""
DOUBT = 2.0
"""Uses added to those that were seen, so that the absence of a rare phrase proves nothing."""

_Meeting = tuple[np.ndarray, np.ndarray]  # features, and the words or phrases said with them


def learn_guards(
    examples: Iterable[Arrays], speaker: Speaker, habits: Habits
) -> dict[str, np.ndarray]:
    """From the speaker's examples, which feature rules out what.

    `word_guards`, [feature, token], hold at a point of a sentence, and `phrase_guards`,
    [feature, phrase], hold throughout it. Chance is reckoned among points between the same two
    fields, and sentences that begin with the same one. Otherwise "points" would seem to claim a
    large number.
    """
    points: dict[Hashable, list[_Meeting]] = defaultdict(list)
    sentences: dict[Hashable, list[_Meeting]] = defaultdict(list)
    uses, after_values = np.zeros((2, len(speaker.tokens)))
    for example in examples:
        said, left = example["tokens"][1:], example["left"]
        np.add.at(uses, said, 1)
        np.add.at(after_values, said[1:][left[1:] < left[:-1]], 1)
        fields = ["", *(token.text for i in said if (token := speaker.tokens[i]).says_cell), ""]
        for done, between in enumerate(pairwise(fields)):
            here = left[0] - done
            points[between].append((example["points"][here], said[left == here]))
        phrases = habits.phrases_in(torch.from_numpy(said[None]))[0].numpy()
        sentences[fields[1]].append((example["whole"], phrases))

    telling = np.array([t.kind == "word" and _tells(t.text.lower()) for t in speaker.tokens])
    # With a value in it, a phrase would also count which cells writers choose.
    has_value = habits.holding(torch.tensor([token.says_cell for token in speaker.tokens]))
    # A word that mostly follows a value only names its field, and there is no way round it.
    claims = torch.from_numpy(telling & (2 * after_values < uses))
    claiming = (habits.holding(claims) & ~has_value).numpy()
    return {
        "word_guards": _rare_together(points.values(), speaker.features, telling),
        "phrase_guards": _rare_together(sentences.values(), speaker.features, claiming),
    }


def _rare_together(
    sorts: Iterable[list[_Meeting]], features: Features, counted: np.ndarray
) -> np.ndarray:
    """[feature, thing]. A feature competes only with the other answers to its question."""
    questions = np.array(["", *(question for question, _ in features.known)])
    seen, expected = np.zeros((2, len(features), len(counted)), np.float32)
    for meetings in sorts:
        met = np.unique(np.concatenate([own for own, _ in meetings]))
        together, totals = np.zeros((len(met), len(counted)), np.float32), np.zeros(len(met))
        for own, things in meetings:
            rows = met.searchsorted(own)
            together[np.ix_(rows, things)] += 1
            totals[rows] += 1
        rivals = (questions[met, None] == questions[met]).astype(np.float32)
        expected[met] += (totals / (rivals @ totals))[:, None] * (rivals @ together)
        seen[met] += together
    claimed = np.array(list(map(may_be_claimed, questions)))
    guards: np.ndarray = (seen + DOUBT <= MAX_SHARE * expected) & claimed[:, None] & counted
    return guards


def _tells(word: str) -> bool:
    return word[0].isalnum() and word not in FUNCTION_WORDS
