"""Building the vocabulary from the counts of an aligned corpus."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise

from gentool.templates.alignment import Alignment
from gentool.templates.binding import Binding, Gap, bind_words
from gentool.templates.examples import anchor_token, pieces
from gentool.templates.slots import ENTITY, WHOLE, Slot
from gentool.templates.vocabulary import (
    OTHER_WORDS,
    Field,
    Meaning,
    Spelling,
    Token,
    Vocabulary,
    value_key,
)
from gentool.text.english import (
    FUNCTION_WORDS,
    HEDGES,
    NEUTRAL_WORDS,
    YES_OR_NO,
    ends_sentence,
    name_words,
)
from gentool.text.grammar import descriptions, find_verbs
from gentool.text.tokens import Tokens, words_of

MIN_WORDING_SHARE = 0.12  # of a value's mentions, for other words to stand in for copying it
MIN_VARIANT_SHARE = 0.015  # yes and no are never copied, so they need words for every position
MIN_LABELLED_SHARE = 0.75
MIN_LABELLED_USES = 50
MIN_OPTIONAL_USES = 12  # for a field that texts mostly leave out, before the model may say it
MIN_REPEAT_SHARE = 0.05
MAX_IN_VALUES = 0.25  # of a word's uses: beyond it, the word is a claim wherever it stands
TEXTS_PER_USE = 400  # a word that generation cannot use has a token if it is this common
QUOTES = {*"\"'`“”‘’", "``", "''"}  # nothing would see that they are closed
STOP = Token(".")
NEUTRAL = NEUTRAL_WORDS | {","}

Value = tuple[str, str]  # a key, and a categorical value or ""


def build_vocabulary(
    corpus: Sequence[Alignment], categories: Mapping[str, Sequence[str]]
) -> Vocabulary:
    """`categories` holds the values of the fields that have only a few."""
    counts = _Counts(categories)
    for alignment in corpus:
        counts.add(alignment)

    names = dict(sorted(counts.names.items()))
    floor = max(2, len(corpus) / 4000)
    neutral = sorted(word for word in NEUTRAL if counts.words[word] >= floor)
    values = [(key, value) for key in names for value in ("", *categories.get(key, ()))]
    anchors = {value: counts.sayable(value) for value in values}
    usable = {STOP, *(token for tokens in anchors.values() for token in tokens)}
    gaps = Counter({g: n for g, n in counts.gaps.items() if {g.before, g.after} <= usable})
    required = {key for key in names if counts.is_usually_said((key, ""))}
    bindings = bind_words(gaps, names, counts.free_words(), counts.kind_words(), required)

    words = sorted({*neutral, *(word for bound in bindings.values() for word in bound.words)})
    sayable = [Token("<end>"), Token("<break>"), Token("<unknown>"), *map(Token, words)]
    sayable += sorted(usable - {STOP})
    rest = {Token(w) for w, n in counts.words.items() if n >= max(3, len(corpus) / TEXTS_PER_USE)}
    rest |= {token for (_, token) in counts.said if not token.value}
    rest |= {Token(OTHER_WORDS, key) for key in categories}
    tokens = [*sayable, *sorted(rest - set(sayable))]
    ids = {token: index for index, token in enumerate(tokens)}

    labelled = counts.labelled(bindings)
    meanings = [Meaning("", "", "", False, [stop], []) for stop in range(2)]
    meanings += [
        Meaning(
            *value,
            counts.spelling_of_value(value),
            bool(anchors[value]) and counts.is_usually_said(value),
            [ids[token] for token in anchors[value]],
            [ids[token] for token in anchors[value] if (value, token) in labelled],
        )
        for value in values
    ]
    fields = {
        key: Field(
            name,
            sorted(ids[Token(word)] for word in bindings[key].words),
            sorted(ids[Token(word)] for word in bindings[key].labels),
            key not in categories and counts.repeats[key] > MIN_REPEAT_SHARE * counts.held[key, ""],
        )
        for key, name in names.items()
    }
    return Vocabulary(
        tokens,
        [counts.spelling(token) for token in sayable],
        [ids[Token(word)] for word in neutral],
        meanings,
        fields,
        capitalises=2 * counts.capitalised > len(corpus),
        english=counts.is_english(),
        verbs=sorted(counts.verbs()) if counts.is_english() else [],
    )


class _Counts:
    def __init__(self, categories: Mapping[str, Sequence[str]]) -> None:
        self.values = {(k, value_key(v)): v for k, listed in categories.items() for v in listed}
        self.names: dict[str, str] = {}
        self.held: Counter[Value] = Counter()  # a value also counts for its field, under ""
        self.stated: Counter[Value] = Counter()
        self.repeats: Counter[str] = Counter()
        self.said: Counter[tuple[Value, Token]] = Counter()
        self.neighbours: Counter[tuple[Value, Token, tuple[str, ...]]] = Counter()
        self.gaps: Counter[Gap] = Counter()
        self.words: Counter[str] = Counter()
        self.one_word_values: Counter[str] = Counter()
        self.in_descriptions: Counter[str] = Counter()
        self.in_values: Counter[str] = Counter()
        self.spellings: defaultdict[Token | Value, Counter[Spelling]] = defaultdict(Counter)
        self.capitalised = 0

    def add(self, alignment: Alignment) -> None:
        text, slots, anchors = alignment
        mentions = Counter(anchor.slot for anchor in anchors)
        for index, slot in enumerate(slots):
            self.names.setdefault(slot.key, slot.field)
            self.one_word_values.update(words if len(words := words_of(slot.value)) == 1 else ())
            self.repeats[slot.key] += mentions[index] > 1
            for value in {self._value(slot), (slot.key, "")}:
                self.held[value] += 1
                self.stated[value] += index in mentions
        self.capitalised += not text.text.lstrip()[:1].islower()
        last = len(text.words) - 1
        stop = _spelling(text, last, last + 1) if ends_sentence(text, last) else Spelling("")
        self.spellings[Token("<end>")][stop] += 1

        self.in_descriptions.update(descriptions(text.words))
        marks: list[tuple[Token, Value | None]] = [(STOP, None)]
        gaps: list[list[str]] = [[]]
        for piece in pieces(text, anchors):
            opens_sentence = marks[-1][0] is STOP and not gaps[-1]
            if isinstance(piece, int):
                if ends_sentence(text, piece):
                    self.spellings[Token("<break>")][_spelling(text, piece, piece + 1)] += 1
                    marks.append((STOP, None))
                    gaps.append([])
                    continue
                word = text.words[piece]
                gaps[-1].append(word)
                if not opens_sentence:
                    self.spellings[Token(word)][_spelling(text, piece, piece + 1)] += 1
                continue
            value = self._value(slots[piece.slot])
            token = anchor_token(text, piece, *value)
            self.in_values.update(text.words[piece.first : piece.stop])
            if value[1] and not opens_sentence:
                written = Spelling(" ".join(text.surface(piece.first, piece.stop).split()))
                self.spellings[token if token.value else value][written] += 1
            # Other words said twice may be the halves of one mention: "not ... for children".
            marks.append((token, value if piece.form or mentions[piece.slot] == 1 else None))
            gaps.append([])
        self._add_gaps([*marks, (STOP, None)], gaps)

    def _add_gaps(self, marks: list[tuple[Token, Value | None]], gaps: list[list[str]]) -> None:
        for place, words in enumerate(gaps):
            (before, _), (after, value) = marks[place : place + 2]
            self.words.update(words)
            if before.key or after.key:
                then = marks[place + 2][0].key if after.key else ""
                self.gaps[Gap(before, tuple(words), after, then)] += 1
            if value:
                for general in {value, (value[0], "")}:
                    self.said[general, after] += 1
                    self.neighbours[general, after, (*words, *gaps[place + 1])] += 1

    def _value(self, slot: Slot) -> Value:
        return slot.key, self.values.get((slot.key, value_key(slot.value)), "")

    def free_words(self) -> list[str]:
        """The words that may be bound to a field: those that are not mostly parts of values."""
        field_words = {word for name in self.names.values() for word in name_words(name)}
        values = {word for word, count in self.one_word_values.items() if count > 1}
        values = (values - field_words) | HEDGES | QUOTES
        return [
            word
            for word, count in self.words.items()
            if word not in NEUTRAL
            and word not in values
            and not word[0].isdigit()
            and (
                word in field_words
                or not word[0].isalpha()
                or self.in_values[word] < MAX_IN_VALUES * (count + self.in_values[word])
            )
        ]

    def kind_words(self) -> set[str]:
        uses = self.words + self.in_values
        return {word for word, count in self.in_descriptions.items() if 2 * count > uses[word]}

    def sayable(self, value: Value) -> list[Token]:
        key, text = value
        if self.stated[key, ""] < MIN_OPTIONAL_USES and not self.is_usually_said((key, "")):
            return []
        said = {token: count for (said, token), count in self.said.items() if said == value}
        total = sum(said.values())
        said = {token: n for token, n in said.items() if not self._suits_another_value(token, n)}
        if text.lower() in YES_OR_NO:
            return _yes_or_no_wordings(said, total)
        common = {token for token, count in said.items() if count >= MIN_WORDING_SHARE * total}
        has_digits = any(character.isdigit() for character in text)
        wordings = {t for t in common if t.value and text and not has_digits and said[t] > 1}
        copies = {token for token in common if not token.value}
        if not copies and self.said[(key, ""), Token(WHOLE, key)]:
            copies = {Token(WHOLE, key)} if text and not wordings else set()
        return sorted(wordings | copies)

    def _suits_another_value(self, token: Token, count: int) -> bool:
        rivals = [v for (key, _), v in self.values.items() if key == token.key and token.value]
        return any(self.said[(token.key, v), token._replace(value=v)] > count for v in rivals)

    def labelled(self, bindings: Mapping[str, Binding]) -> set[tuple[Value, Token]]:
        """The anchors that nearly always have one of their field's labels beside them."""
        counts: Counter[tuple[Value, Token]] = Counter()
        for (value, token, words), count in self.neighbours.items():
            counts[value, token] += count * (not bindings[token.key].labels.isdisjoint(words))
        fields_of = Counter(words for _, words in self.values)
        shared = {  # "high" may be a price or a rating
            ((key, text), Token(WHOLE, key))
            for (key, words), text in self.values.items()
            if fields_of[words] > 1 and bindings[key].labels
        }
        return shared | {
            (value, token)
            for (value, token), count in counts.items()
            if count > MIN_LABELLED_SHARE * self.said[value, token]
            and self.stated[value[0], ""] >= MIN_LABELLED_USES
        }

    def is_usually_said(self, value: Value) -> bool:
        overall = self.stated.total() / self.held.total()
        rate = (self.stated[value] + 6 * overall) / (self.held[value] + 6)
        return rate > 0.5 or value[0] == ENTITY

    def verbs(self) -> set[str]:
        pairs: Counter[tuple[str, str]] = Counter()
        for gap, count in self.gaps.items():
            for pair in pairwise(gap.words):
                pairs[pair] += count
        return find_verbs(self.words, pairs)

    def is_english(self) -> bool:
        function_words = sum(self.words[word] for word in FUNCTION_WORDS - {"a", "an", "in"})
        return function_words > 0.1 * self.words.total()

    def spelling(self, token: Token) -> Spelling:
        seen = self.spellings.get(token)
        if not seen:
            return Spelling(".", False) if token.text == "<break>" else Spelling(token.text)
        texts: Counter[str] = Counter()
        for spelling, count in seen.items():
            texts[spelling.text] += count
        before = sum(count for spelling, count in seen.items() if spelling.space_before)
        after = sum(count for spelling, count in seen.items() if spelling.space_after)
        # A word that is often followed by a comma is not for that reason glued to what follows.
        text = texts.most_common(1)[0][0]
        spaced = text[-1:].isascii() and text[-1:].isalnum()
        is_word = spaced and text[0].isalnum()
        return Spelling(
            text, is_word or 2 * before > seen.total(), spaced or 2 * after > seen.total()
        )

    def spelling_of_value(self, value: Value) -> str:
        """As the tables spell it, but in the case that texts prefer: "fast food"."""
        seen = self.spellings[value].most_common()
        alike = (s.text for s, _ in seen if s.text.lower() == value[1].lower())
        return next(alike, value[1])


def _yes_or_no_wordings(said: dict[Token, int], total: int) -> list[Token]:
    """The common ones, and rarer variants of the commonest: "non family-friendly", not "adult"."""
    usual = words_of(max(said, key=said.__getitem__).text)[-1:] if said else ()
    return sorted(
        token
        for token, count in said.items()
        if count >= MIN_WORDING_SHARE * total
        or (
            count >= max(2, MIN_VARIANT_SHARE * total)
            and words_of(token.text) != usual
            and words_of(token.text)[-1:] == usual
        )
    )


def _spelling(text: Tokens, first: int, stop: int) -> Spelling:
    start, end = text.spans[first][0], text.spans[stop - 1][1]
    before, after = text.text[start - 1 : start], text.text[end : end + 1]
    return Spelling(text.text[start:end], not before.strip(), not after.strip())
