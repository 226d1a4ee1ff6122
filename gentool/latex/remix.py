"""New formulas from the parts of old ones, so that a model must read and cannot recite."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from gentool.latex.commands import GREEK
from gentool.latex.grammar import START, advance, is_complete, read
from gentool.latex.tokens import LENGTH_COMMANDS, TEXT_COMMANDS, commands

Tokens = list[str]

SPLICED, REFILLED, RENAMED, REDIGITED = 0.5, 0.25, 0.5, 0.4  # the chance of each change
FRAGMENTS = 0.08  # corpora have few formulas as short as those that people try
_JOINTS = ("=", "+", "-")
_SLOTS = ("^", "_", r"\frac", "}", r"\sqrt")  # a group that follows "}" is a denominator
_SPELLED = (
    TEXT_COMMANDS
    | LENGTH_COMMANDS
    | commands("mathrm operatorname operatorname* begin{array} cal mathcal")
)


class Remixer:
    """`formulas` must be whole, as `latex.grammar` judges."""

    def __init__(self, formulas: Sequence[Tokens]) -> None:
        self.formulas = [list(tokens) for tokens in dict.fromkeys(map(tuple, formulas))]
        self.longest = max(map(len, formulas))
        self.joints = [list(_joints(tokens)) for tokens in self.formulas]
        self.fillings: dict[str, list[Tokens]] = defaultdict(list)
        for tokens in self.formulas:
            for start, before in enumerate(tokens[:-1], 1):
                if before in _SLOTS and tokens[start] == "{":
                    self.fillings[before].append(tokens[start : _group_end(tokens, start)])
        letters = Counter(token for tokens in self.formulas for token in tokens if _is_name(token))
        self.letters = list(letters)
        self.weights = list(accumulate(count**0.4 for count in letters.values()))  # rare ones gain

    def draw(self, chance: random.Random) -> Tokens:
        for _ in range(20):
            begin = self._fragment if chance.random() < FRAGMENTS else self._spliced
            tokens = self._renamed(self._refilled(begin(chance), chance), chance)
            if len(tokens) <= self.longest and is_whole(tokens):
                return tokens
        return chance.choice(self.formulas)

    def _fragment(self, chance: random.Random) -> Tokens:
        """The inside of one group, or what lies between two signs."""
        number = chance.randrange(len(self.formulas))
        tokens = self.formulas[number]
        groups = (place for place, token in enumerate(tokens) if token == "{")
        spans = [(start + 1, _group_end(tokens, start) - 1) for start in groups]
        edges = [-1, *self.joints[number], len(tokens)]
        spans += [(sign + 1, end) for sign, end in pairwise(edges)]
        return tokens[slice(*chance.choice(spans))]

    def _spliced(self, chance: random.Random) -> Tokens:
        """One formula up to a sign, then another from a sign on."""
        first, second = (chance.randrange(len(self.formulas)) for _ in range(2))
        if chance.random() > SPLICED or not self.joints[second]:
            return self.formulas[first]
        end = chance.choice(self.joints[first] or [len(self.formulas[first])])
        start = chance.choice(self.joints[second])
        return self.formulas[first][:end] + self.formulas[second][start:]

    def _refilled(self, tokens: Tokens, chance: random.Random) -> Tokens:
        """With some scripts, numerators and the like taken from other formulas."""
        result: Tokens = []
        place = 0
        while place < len(tokens):
            fillings = self.fillings.get(result[-1]) if result and tokens[place] == "{" else None
            if fillings and chance.random() < REFILLED:
                result += chance.choice(fillings)
                place = _group_end(tokens, place)
            else:
                result.append(tokens[place])
                place += 1
        return result

    def _renamed(self, tokens: Tokens, chance: random.Random) -> Tokens:
        """With other digits, and other letters wherever a letter is a name and not in a word."""
        names: dict[str, str] = {}
        result, spelled_until = list(tokens), 0
        for place, token in enumerate(tokens):
            if place < spelled_until:
                continue
            if token in _SPELLED:
                spelled_until = _group_end(tokens, place + 1)
            elif _is_name(token):
                if token not in names:
                    other = chance.choices(self.letters, cum_weights=self.weights)[0]
                    names[token] = other if chance.random() < RENAMED else token
                result[place] = names[token]
            elif token.isdecimal() and chance.random() < REDIGITED:
                result[place] = str(chance.randrange(10))
        return result


def is_whole(tokens: Tokens) -> bool:
    stack = read(tokens)
    return bool(tokens) and stack is not None and is_complete(stack)


def _is_name(token: str) -> bool:
    return token.isalpha() or token in GREEK


def _joints(tokens: Tokens) -> Iterator[int]:
    """The places of the signs that lie outside every bracket."""
    stack, depth = START, 0
    for place, token in enumerate(tokens):
        if place and token in _JOINTS and not depth and is_complete(stack):
            yield place
        depth += (token in ("(", "[")) - (token in (")", "]"))
        stack = advance(stack, token) or stack


def _group_end(tokens: Tokens, start: int) -> int:
    """The place after the group, or the single token, that begins at `start`."""
    depths = accumulate((token == "{") - (token == "}") for token in tokens[start:])
    return next((end for end, depth in enumerate(depths, start + 1) if depth <= 0), len(tokens))
