"""A text as an n-gram model counts it: words, and in place of a table's words, their fields.

"ada lovelace was born in 1815" becomes "name:1 name:2. was born in born:1.", after Lebret, Grangier
and Auli (2016). A stop marks a value's last word, so that the model learns to finish a name.
"""

from collections.abc import Iterator

from gentool.records import Record, RecordError, Table, parse_table, with_table
from gentool.text.english import FUNCTION_WORDS
from gentool.text.phrases import longest_first
from gentool.text.tokens import Tokens, tokenize

SPECIAL = ["<start>", "<end>", "<unknown>"]
UNKNOWN = 2
MAX_PLACE = 10
"""Later words of a value have no slot."""


class Slots:
    """A table's words, by the tokens that stand for them. No word has the form of such a token."""

    def __init__(self, table: Table) -> None:
        self.spellings: dict[str, str] = {}
        self._places: dict[str, list[tuple[list[str], list[str]]]] = {}
        for cell in table:
            value = tokenize(cell.value)
            words = value.words[:MAX_PLACE]
            slots = [
                f"{cell.key}:{place}{'.' * (place == len(value.words))}"
                for place in range(1, len(words) + 1)
            ]
            for place, (word, slot) in enumerate(zip(words, slots, strict=True)):
                self.spellings[slot] = value.surface(place, place + 1)
                self._places.setdefault(word, []).append((words[place:], slots[place:]))

    def split(self, text: str) -> list[tuple[str, str]]:
        """Each token, and the text that it stands for. Both keep any space before them."""
        tokens = tokenize(text)
        slots = {
            first + place: slot
            for first, _, run in longest_first(self._runs(tokens))
            for place, slot in enumerate(run)
        }
        parts, done = [], -1
        for place, (start, end) in enumerate(tokens.spans):
            space = "\n" if "\n" in text[max(done, 0) : start] else " " * (done < start)
            parts.append((space + slots.get(place, text[start:end]), space + text[start:end]))
            done = end
        return parts

    def _runs(self, tokens: Tokens) -> Iterator[tuple[int, int, list[str]]]:
        """Runs of words that a value has too. "of the" alone is no sign of a value."""
        for first, word in enumerate(tokens.words):
            for words, slots in self._places.get(word, ()):
                telling = False
                for length, own in enumerate(words, 1):
                    if tokens.words[first + length - 1 : first + length] != [own]:
                        break
                    telling |= own[0].isalnum() and own not in FUNCTION_WORDS
                    if telling:
                        yield first, first + length, slots[:length]


def is_slot(token: str) -> bool:
    return len(token.strip()) > 1 and ":" in token


def flat_table(record: Record) -> Table:
    table = parse_table(with_table(record)["table"])
    if any(cell.entity is not None for cell in table):
        raise RecordError(
            "the table is a list of cells, and an n-gram model reads objects of fields; "
            "use `gentool train planner`"
        )
    return table
