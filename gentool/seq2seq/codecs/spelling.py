"""Tokens for a model that copies: the vocabulary's pieces, and each source's own words.

A word that is not one piece takes one position of the source, and the token `len(pieces)` plus
that position. Only copying can say it, so it comes out exactly as it went in.
"""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache

from gentool.text.pieces import GLUE, PAD, Pieces, tidy

# Of the scripts that put spaces between words, and whose letters `\w` knows.
_LETTER = r"(?:(?=\w)[0-9A-Za-z\u00c0-\u08ff\u1e00-\u1fff])"
_WORD = rf"{_LETTER}{{1,40}}(?:(?<=[0-9])[.,][0-9]+)*"
_CHUNK = re.compile(rf"( ?)(?:({_WORD})|((?:(?!{_LETTER})[^ ]){{1,200}}))")

Position = tuple[int, int, int]  # a token and, for an own word, pieces of its beginning and end


def words_in(text: str) -> list[str]:
    return [word for _, word, _ in _CHUNK.findall(tidy(text)) if word]


class Spelling:
    def __init__(self, pieces: Pieces) -> None:
        self.pieces, self.size = pieces, len(pieces)
        self.spell = lru_cache(maxsize=2**16)(pieces.spell)

    def read(
        self, text: str, positions: list[Position], own: dict[str, int], hidden: Collection[str]
    ) -> None:
        """Add a text to a source's `positions`, and its unknown or `hidden` words to `own`."""
        for space, word, other in _CHUNK.findall(" " + tidy(text)):
            if word and (word in hidden or len(self.spell(" " + word)) > 1):
                if not space:
                    positions.append((GLUE, PAD, PAD))
                self.read_whole(word, positions, own)
            else:
                positions += [(token, PAD, PAD) for token in self._known(space, word, other)]

    def read_whole(self, phrase: str, positions: list[Position], own: dict[str, int]) -> None:
        token = self.size + own.setdefault(phrase, len(positions))
        positions.append((token, self.spell(" " + phrase[:2])[0], self.spell(phrase[-3:])[-1]))

    def encode(self, text: str, words: dict[int, str]) -> list[int]:
        own = {word: self.size + position for position, word in words.items()}
        text, tokens, done = " " + tidy(text), [], 0
        for start, end, token in _phrases(text, own):
            spaced = text[start - 1] == " "
            tokens += self._encode_words(text[done : start - spaced], own)
            tokens += [token] if spaced else [GLUE, token]
            done = end
        return tokens + self._encode_words(text[done:], own)

    def decode(self, tokens: Sequence[int], words: dict[int, str]) -> str:
        parts, done = [], 0
        for place, token in enumerate([*tokens, GLUE]):
            if token == GLUE or token >= self.size:
                parts.append(self.pieces.join(tokens[done:place]))
                parts.append("\0" if token == GLUE else " " + words.get(token - self.size, ""))
                done = place + 1
        return re.sub("\0 ?", "", "".join(parts)).strip()

    def _encode_words(self, text: str, own: dict[str, int]) -> list[int]:
        tokens: list[int] = []
        for space, word, other in _CHUNK.findall(text):
            if word in own:
                tokens += [own[word]] if space else [GLUE, own[word]]
            else:
                tokens += self._known(space, word, other)
        return tokens

    def _known(self, space: str, word: str, other: str) -> list[int]:
        """A word after a bracket or a hyphen keeps its usual tokens, so that it can be copied."""
        tokens = self.spell(space + word + other)
        return [GLUE, *self.spell(" " + word)] if word and not space and tokens[1:] else tokens


def _phrases(text: str, own: dict[str, int]) -> list[tuple[int, int, int]]:
    """Where the text has an own phrase that is more than a word: the longest of any overlap."""
    found: list[tuple[int, int, int]] = []
    for phrase in sorted((each for each in own if not each.isalnum()), key=len, reverse=True):
        end = 0
        while (start := text.find(phrase, end)) > 0:
            end = start + len(phrase)
            inside_word = text[start - 1].isalnum() or text[end : end + 1].isalnum()
            if not inside_word and all(end <= first or last <= start for first, last, _ in found):
                found.append((start, end, own[phrase]))
    return sorted(found)
