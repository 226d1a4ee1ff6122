"""How a corpus writes each token: its case, and the spaces around it."""

from collections import Counter, defaultdict

from gentool.templates.slots import WHOLE
from gentool.templates.vocabulary import BREAK_TOKEN, END_TOKEN, Spelling, Token
from gentool.text.english import ends_sentence
from gentool.text.tokens import Tokens


class Speller:
    def __init__(self) -> None:
        self._texts: defaultdict[Token, Counter[str]] = defaultdict(Counter)
        self._glued_before: Counter[Token] = Counter()  # less the times that it was not
        self._glued_after: Counter[Token] = Counter()
        self._lower_openings = 0  # likewise

    @property
    def capitalises(self) -> bool:
        return self._lower_openings < 0

    def add_text(self, text: Tokens) -> None:
        self._lower_openings += 1 if text.surface(0, 1)[0].islower() else -1
        last = len(text.words) - 1
        for place in (place for place in range(last + 1) if ends_sentence(text, place)):
            self.add(END_TOKEN if place == last else BREAK_TOKEN, text, place, place + 1)
        if not ends_sentence(text, last):
            self._texts[END_TOKEN][""] += 1

    def add(self, token: Token, text: Tokens, first: int, stop: int) -> None:
        words, spans = text.words, text.spans
        if first and not ends_sentence(text, first - 1):  # an opening word's case says nothing
            self._texts[token][" ".join(text.surface(first, stop).split())] += 1
        # Beside a mark, it is the mark that decides about the space.
        if first and words[first - 1][-1].isalnum():
            self._glued_before[token] += 1 if spans[first - 1][1] == spans[first][0] else -1
        if stop < len(words) and words[stop][0].isalnum():
            self._glued_after[token] += 1 if spans[stop - 1][1] == spans[stop][0] else -1

    def spelling(self, token: Token) -> Spelling:
        if token == BREAK_TOKEN and not self._texts[token]:
            stop = self.spelling(END_TOKEN)
            return stop if stop.text else Spelling(".", space_before=False)
        text = next((text for text, _ in self._texts[token].most_common(1)), token.text)
        return Spelling(text, self._glued_before[token] <= 0, self._glued_after[token] <= 0)

    def value(self, key: str, value: str) -> str:
        """As the tables spell it, but in the case that texts prefer: "fast food"."""
        seen = self._texts[Token(WHOLE, key, value)].most_common()
        return next((text for text, _ in seen if text.lower() == value.lower()), value)
