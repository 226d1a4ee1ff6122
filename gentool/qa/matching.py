"""Where a context repeats its question. With little data, a network learns far faster if told."""

import torch
from torch import Tensor

from gentool.nn.attention import mask_bias
from gentool.qa.lexicon import Column

REACHES = (3.0, 12.0)  # tokens
FEATURES = 4 + 2 + 5 + 2 * len(REACHES)
HEADS = 4


def match_features(words: Tensor, asked: Tensor, read: Tensor, longest: int) -> Tensor:
    """[batch, length, FEATURES]. `words` is [batch, length, columns].

    `asked` and `read` mark question and context. Every question is in the first `longest` places.
    """
    keys = words[..., Column.CASED : Column.OPENING + 1]
    across = read[:, :, None] & asked[:, None, :longest]
    same = (keys[:, :, None] == keys[:, None, :longest]) & across[..., None]
    found = same.any(2)  # [batch, length, spellings]
    found[:, :longest] |= same.any(1)
    rarity = words[..., Column.RARITY].float()
    matches = same[..., 1:].any(3).float()  # [batch, length, question]
    # A match counts for less when the context has the word many times.
    unique = (matches / matches.sum(1, keepdim=True).clamp(min=1)).amax(2)

    weights = (rarity * asked)[:, :longest, None]
    weights = weights / weights.sum(1, keepdim=True).clamp(min=1)
    sentence = words[..., Column.SENTENCE]
    together = (sentence[:, :, None] == sentence[:, None]) & read[:, :, None]
    present = (together.float() @ matches).clamp(max=1)  # the question's words in each sentence
    covered = (present @ weights)[..., 0]
    telling = ((present / matches.sum(1, keepdim=True).clamp(min=1)) @ weights)[..., 0]
    best = covered.amax(1, keepdim=True)
    is_best = (covered >= best - 1e-4) & read
    in_best = torch.zeros_like(covered)
    in_best[:, :longest] = (present * is_best[..., None]).amax(1)

    places = torch.arange(words.shape[1], device=words.device)
    distances = places[:, None] - places
    near = [
        (((-side.abs() / reach).exp() * (side > 0) @ matches).clamp(max=1) @ weights)[..., 0] * read
        for reach in REACHES
        for side in (distances, -distances)
    ]
    shares = [covered, telling, covered - best, *near]
    scalars = [found[..., 2] * rarity / 6, unique, is_best, in_best, *(2 * each for each in shares)]
    return torch.cat([found, torch.stack(scalars, 2)], 2)


def attention_bias(words: Tensor, asked: Tensor, read: Tensor, dtype: torch.dtype) -> Tensor:
    """[batch, HEADS, length, length]: each head starts out with its own habit.

    They look at the question; at other mentions of the word; nearby; and along the sentence.
    """
    places = torch.arange(words.shape[1], device=words.device)
    distance = (places[:, None] - places).abs().to(dtype)
    stem, sentence = words[..., Column.STEM], words[..., Column.SENTENCE]
    repeats = (stem[:, :, None] == stem[:, None]) & (distance > 0)
    habits = [
        (asked[:, None] * 6).to(dtype),
        repeats.to(dtype) * 5,
        distance * -0.2,
        (sentence[:, :, None] == sentence[:, None]).to(dtype) * 3,
    ]
    padding = mask_bias(asked | read, dtype)[:, None]
    return torch.stack([(habit + padding).expand_as(repeats) for habit in habits], 1)
