"""From tokens back to a text as people write it."""

from collections.abc import Sequence

from gentool.templates.decoding.guide import PIN
from gentool.templates.examples import Example, Span
from gentool.templates.slots import WHOLE, Slot, forms
from gentool.templates.vocabulary import BREAK, FIRST_SLOT, Spelling, Vocabulary
from gentool.text.english import ARTICLES, indefinite_article


def render(
    example: Example, slots: Sequence[Slot], pins: Sequence[str], vocabulary: Vocabulary
) -> tuple[str, list[Span]]:
    """The text, and each token's span. A span is empty where its token is left unwritten."""
    entries, phrases = iter(example.plan), iter(pins)
    pieces: list[tuple[Spelling, str | None, bool]] = []  # with its field, and if it is verbatim
    for token in example.tokens:
        spelling, field, verbatim = vocabulary.spellings[token], None, False
        if token == PIN:
            text = next(phrases)
            spelling = Spelling(text, space_before=text[0] not in ",;:.!?)'’")
        elif vocabulary.is_anchor[token] and (entry := next(entries)) >= FIRST_SLOT:
            slot = slots[entry - FIRST_SLOT]
            field, known = slot.field, vocabulary.meanings[example.kinds[entry].meaning].spelling
            if not vocabulary.tokens[token].value:
                copies = forms(slot)
                spelling = Spelling(known or copies.get(spelling.text, copies[WHOLE]))
                verbatim = not known
        pieces.append((spelling, field, verbatim))

    text, spans, spaced, opens = "", [], False, True
    for place, (spelling, field, verbatim) in enumerate(pieces):
        word, token = spelling.text, example.tokens[place]
        if vocabulary.english and field is None and word in ARTICLES:
            word = _article(word, pieces[place + 1][0].text)
        elif field is None and place and pieces[place - 1][1] and text.endswith(f" {word}"):
            word = ""  # the value already ends with it: "fast food food"
        elif token <= BREAK and text.endswith((".", "!", "?")):
            word = ""  # the value brought its own stop: "Acme Inc."
        if word:
            if opens and vocabulary.capitalises and not verbatim:
                word = word[0].upper() + word[1:]
            text += " " if spaced and spelling.space_before else ""
            spaced, opens = spelling.space_after, False
        spans.append(Span(len(text), len(text) + len(word), field))
        text += word
        opens |= token == BREAK
    return text, spans


def _article(article: str, following: str) -> str:
    if following[:4].lower() == "the ":
        return ""
    return article if article == "the" else indefinite_article(following)
