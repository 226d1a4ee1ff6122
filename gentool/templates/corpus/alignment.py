"""Finding where a text says each slot, and correcting its table to match."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from gentool.facts.flat.reader import FlatReader, Mention
from gentool.records import Table
from gentool.templates.slots import WHOLE, Slot, flat_slot, forms, slots_of
from gentool.text.english import FUNCTION_WORDS, YES_OR_NO
from gentool.text.phrases import Phrase, PhraseIndex, longest_first
from gentool.text.tokens import Tokens, tokenize, words_of

MIN_PRECISION = 0.8  # of the reader on a field, before it may overrule a table
CHUNK = 1024
MIN_OVERLAP = 0.5  # of a value's words, for a loose match


class Anchor(NamedTuple):
    """Tokens `first` to `stop` say a slot: by copying it in some `form`, or else in other words."""

    first: int
    stop: int
    slot: int
    form: str | None


class Alignment(NamedTuple):
    tokens: Tokens
    slots: list[Slot]  # the table's, with the values that the text gives them, then any it adds
    anchors: list[Anchor]

    @property
    def stated(self) -> Table:
        """The table of just what the text says."""
        slots = (self.slots[index] for index in sorted({anchor.slot for anchor in self.anchors}))
        return tuple(slot.cell for slot in slots if slot.cell)


def align(pairs: Sequence[tuple[Table, str]], reader: FlatReader | None) -> list[Alignment]:
    texts = [tokenize(text) for _, text in pairs]
    mentions: list[list[Mention]] = [[] for _ in pairs]
    if reader:
        names = [reader.names(table) for table, _ in pairs]
        for part in (slice(start, start + CHUNK) for start in range(0, len(pairs), CHUNK)):
            mentions[part] = reader.mentions(texts[part], names[part])
    return [
        _Aligner(tokens, slots_of(table), reader).run(read)
        for (table, _), tokens, read in zip(pairs, texts, mentions, strict=True)
    ]


class _Aligner:
    """Claims a text's tokens for slots, on the surest evidence first."""

    def __init__(self, tokens: Tokens, slots: list[Slot], reader: FlatReader | None) -> None:
        self.tokens, self.slots, self.reader = tokens, slots, reader
        self.anchors: list[Anchor] = []
        self.taken = [False] * len(tokens.words)
        self.said: set[int] = set()

    def run(self, mentions: list[Mention]) -> Alignment:
        names = [i for i, slot in enumerate(self.slots) if not self._is_category(slot)]
        categories = [i for i in range(len(self.slots)) if i not in names]
        self._claim_copies(names)
        self._claim_loose_copies([i for i in names if i not in self.said])
        if self.reader:
            for mention in mentions:
                self._claim_mention(mention, self.reader)
        self._claim_copies([i for i in categories if i not in self.said])
        return Alignment(self.tokens, self.slots, sorted(self.anchors))

    def _is_category(self, slot: Slot) -> bool:
        """Whether the value is one that the reader knows, and so finds in any wording."""
        return bool(self.reader and (slot.key, words_of(slot.value)) in self.reader.lexicon.known)

    def _claim(self, first: int, stop: int, slot: int, form: str | None) -> None:
        self.anchors.append(Anchor(first, stop, slot, form))
        self.taken[first:stop] = [True] * (stop - first)
        self.said.add(slot)

    def _claim_copies(self, candidates: list[int]) -> None:
        owners: dict[Phrase, list[tuple[int, str]]] = {}
        for slot in candidates:
            for form, text in forms(self.slots[slot]).items():
                if _content(phrase := words_of(text)) and text.lower() not in YES_OR_NO:
                    owners.setdefault(phrase, []).append((slot, form))
        if not owners:
            return
        matches = PhraseIndex(owners.items()).find(self.tokens.words)
        free = (match for match in matches if not any(self.taken[match[0] : match[1]]))
        for first, stop, rivals in longest_first(free):
            # Slots with one value take its mentions in turn.
            slot, form = min(rivals, key=lambda rival: (rival[0] in self.said, rival[1] != WHOLE))
            self._claim(first, stop, slot, form)

    def _claim_loose_copies(self, candidates: list[int]) -> None:
        """A list in another order, a name with a word less: taken as the whole value."""
        for slot in candidates:
            text_forms = forms(self.slots[slot])
            form = "day first" if "day first" in text_forms else WHOLE
            content = _content(words_of(text_forms[form]))
            runs = self._runs(content) if len(content) > 1 else ()
            found, first, stop = max(runs, default=(0, 0, 0))
            if found > (len(content) - 1 if form != WHOLE else MIN_OVERLAP * len(content) - 0.1):
                self._claim(first, stop, slot, form)

    def _runs(self, content: set[str]) -> Iterator[tuple[int, int, int]]:
        """(distinct words found, first, stop) for each free stretch made of a value's words."""
        found: set[str] = set()
        first = stop = 0
        for place, word in enumerate(self.tokens.words):
            if self.taken[place] or place - stop > 2 or (len(word) > 3 and word not in content):
                found = set()
            if word in content and not self.taken[place]:
                first, stop = first if found else place, place + 1
                found.add(word)
                yield len(found), first, stop

    def _claim_mention(self, mention: Mention, reader: FlatReader) -> None:
        first, stop, key, value = mention
        if any(self.taken[first:stop]):
            return
        is_copy = tuple(self.tokens.words[first:stop]) == words_of(value)
        is_copy &= value.lower() not in YES_OR_NO
        held = [i for i, slot in enumerate(self.slots) if slot.key == key]
        agreeing = [
            i
            for i in held
            if words_of(self.slots[i].value) == words_of(value)
            or (not is_copy and reader.same_value(key, value, self.slots[i].value))
        ]
        if agreeing:
            slot = agreeing[0]
        elif reader.precision[key] < MIN_PRECISION:
            return
        elif held and held[0] not in self.said:
            slot = held[0]
            self.slots[slot] = flat_slot(self.slots[slot].field, value)
        else:
            slot = len(self.slots)
            self.slots.append(flat_slot(reader.lexicon.fields[key].name, value))
        self._claim(first, stop, slot, WHOLE if is_copy else None)


@lru_cache(maxsize=4096)
def _content(phrase: Phrase) -> set[str]:
    return {word for word in phrase if word[0].isalnum() and word not in FUNCTION_WORDS}
