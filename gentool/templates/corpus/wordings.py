"""The ways in which generation may say each value."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

from gentool.templates.corpus.counts import Counts, Value
from gentool.templates.slots import WHOLE
from gentool.templates.vocabulary import Token
from gentool.text.english import YES_OR_NO
from gentool.text.tokens import words_of

MIN_SHARE = 0.12  # of a value's mentions, for other words to stand in for copying it
MIN_VARIANT_SHARE = 0.015  # yes and no are never copied, so they need words for every position
MIN_OPTIONAL_USES = 12  # for a field that texts mostly leave out, before the model may say it
MIN_LABELLED_SHARE, MIN_LABELLED_USES = 0.75, 50


def sayable_anchors(counts: Counts, values: Collection[Value]) -> dict[Value, list[Token]]:
    uses: defaultdict[Value, Counter[Token]] = defaultdict(Counter)
    most: Counter[tuple[str, str]] = Counter()  # a wording's uses for the value that it suits best
    for (value, token), count in counts.said.items():
        uses[value][token] = count
        if token.value:
            most[token.key, token.text] = max(most[token.key, token.text], count)

    def sayable(key: str, value: str) -> set[Token]:
        if counts.stated[key, ""] < MIN_OPTIONAL_USES and not counts.is_usually_said((key, "")):
            return set()
        total = uses[key, value].total()
        own = Counter({t: n for t, n in uses[key, value].items() if n >= most[key, t.text]})
        common = {token for token, count in own.items() if count >= MIN_SHARE * total}
        if value.lower() in YES_OR_NO:
            return _without_plurals(common | _variants(own, total))
        copies = {token for token in common if not token.value}
        wordings = {token for token in common if value and token.value and own[token] > 1}
        if value and not (copies or wordings) and uses[key, ""][Token(WHOLE, key)]:
            return {Token(WHOLE, key)}
        is_exact = copies and any(character.isdigit() for character in value)
        return copies if is_exact else copies | wordings

    return {value: sorted(sayable(*value)) for value in values}


def labelled_anchors(counts: Counts, labels: Mapping[str, set[str]]) -> set[tuple[Value, Token]]:
    """The anchors that need one of their field's labels beside them."""
    with_label: Counter[tuple[Value, Token]] = Counter()
    for (value, token, words), count in counts.neighbours.items():
        with_label[value, token] += count * (not labels[token.key].isdisjoint(words))
    fields_of = Counter(words for _, words in counts.values)
    ambiguous = {  # "high" may be a price or a rating
        ((key, value), Token(WHOLE, key))
        for (key, words), value in counts.values.items()
        if fields_of[words] > 1 and labels.get(key)
    }
    return ambiguous | {
        (value, token)
        for (value, token), count in with_label.items()
        if count > MIN_LABELLED_SHARE * counts.said[value, token]
        and counts.stated[token.key, ""] >= MIN_LABELLED_USES
    }


def _variants(uses: Counter[Token], total: int) -> set[Token]:
    """Rarer wordings that end as the commonest does: "non family-friendly", but not "adult"."""
    ending = [words_of(token.text)[-1] for token, _ in uses.most_common(1)]
    return {
        token
        for token, count in uses.items()
        if count >= max(2, MIN_VARIANT_SHARE * total) and [*words_of(token.text)[1:][-1:]] == ending
    }


def _without_plurals(wordings: set[Token]) -> set[Token]:
    """Beside "kid friendly", "kids friendly" is a slip."""
    plurals = {
        (*words[:place], words[place] + ending, *words[place + 1 :])
        for words in (words_of(token.text) for token in wordings)
        for place in range(len(words) - 1)
        for ending in ("s", "ren")
    }
    return {token for token in wordings if words_of(token.text) not in plurals}
