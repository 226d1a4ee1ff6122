"""Where sentences start and end.

sentencex knows each language's abbreviations and full stops. It also keeps a whole quotation or
list item together, which one stray mark stretches over a page. So it sees a block at a time,
with quotation marks and brackets blanked out; those are dealt to their sentences afterwards.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

import sentencex

from gentool.text.language import guess_language

Span = tuple[int, int]

_PARAGRAPH_END = re.compile(r"\n[^\S\n]*\n|^#{1,6}[ \t].*", re.MULTILINE)  # or a heading's
_MARKER = re.compile(r"\s*(?:[-*+•|]|\d{1,2}[.)]|#{1,6})[ \t]")  # of an item, a row or a heading
_APOSTROPHE = re.compile(r"['’](?<=\w.)(?=\w)")
_HIDDEN = re.compile(
    "[\"'`“”„‘’‚«»‹›「」『』()•\r\n\0"
    # sentencex fails on a lone surrogate, and on a space outside ASCII before a full stop.
    "\ud800-\udfff\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]"
)
# Stops that sentencex takes for abbreviations: one set off by spaces, and one after a plain word.
_PLAIN_WORDS = ("me", "no", "May", "may", "art", "fed", "ill", "ore", "miss")
_AFTER_PLAIN = "|".join(rf"(?<=\s{word}\.)" for word in _PLAIN_WORDS)
_SURE_STOP = re.compile(rf"\.(?:(?<= \.)(?= [^.])|(?:{_AFTER_PLAIN})(?=\W{{1,4}}[A-Z]))")
_TOUCHING_CLOSERS = re.compile(r"[\"'”’“‘»«›‹)]+(?!\w)|[”’」』)]+")
_SPACED_CLOSER = re.compile(r" (''|[”’»\"')])(?!\S)")
_UNFINISHED = re.compile(r"(\s[a-z]{1,4}|[,.;–—-])\s*$")  # or ended, which sentencex will see
_WIDEST_WRAPPING = 160
_STRETCH, _LOOKAHEAD = 8000, 200  # sentencex takes quadratic time on some scripts
_GOES_ON = re.compile(r"\s*[a-zß-ÿ,;.]")


def sentence_spans(text: str, language: str | None = None) -> list[Span]:
    """The sentences as character offsets, in order. Only white space lies outside them."""
    language = language or guess_language(text)
    spans = []
    for offset, block in _blocks(text):
        for start, end in pairwise([0, *_cuts(block, language), len(block)]):
            sentence = block[start:end].lstrip()
            if sentence:
                start = offset + end - len(sentence)
                spans.append((start, start + len(sentence.rstrip())))
    return spans


def split_sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def _blocks(text: str) -> Iterator[tuple[int, str]]:
    """Paragraphs, headings and list items, each with its offset."""
    if "\n" not in text:
        yield 0, text
        return
    ends = [match.end() for match in _PARAGRAPH_END.finditer(text)]
    for offset, stop in pairwise([0, *ends, len(text)]):
        paragraph = text[offset:stop]
        for start, end in pairwise([0, *_meant_breaks(paragraph), len(paragraph)]):
            yield offset + start, paragraph[start:end]


def _meant_breaks(paragraph: str) -> Iterator[int]:
    """The ends of lines that hard wrapping cannot explain: a title's, or one before a list item."""
    lines = paragraph.splitlines(keepends=True)
    is_list = sum(map(bool, map(_MARKER.match, lines))) > 1  # a lone "- " or "15. " may be chance
    width, end = max(map(len, lines), default=0), 0
    for line, following in pairwise(lines):
        end += len(line)
        is_wrapped = width / 2 < len(line) <= _WIDEST_WRAPPING or _UNFINISHED.search(line[-9:])
        if _MARKER.match(following):
            if is_list or not is_wrapped or following.lstrip()[0] == "#":
                yield end
        elif not is_wrapped and following.lstrip()[:1].isupper():
            yield end


def _cuts(block: str, language: str) -> Iterator[int]:
    """The offsets inside a block at which one sentence gives way to the next."""
    cased = not block.islower()
    start, quoting = 0, False
    for stop in _full_stops(block, language):
        if stop <= start:
            continue
        quoting ^= block.count('"', start, stop) % 2 == 1
        end = _past_closing_marks(block, start, stop, quoting)
        quoting ^= block.count('"', stop, end) % 2 == 1
        start = end
        may_go_on = end > stop and (cased or block[stop - 1] in "?!")  # "Why?" he asked.
        if not (may_go_on and _GOES_ON.match(block, end)):
            yield end


def _full_stops(block: str, language: str) -> list[int]:
    """The offsets just after the marks that end sentences."""
    marker = _MARKER.match(block)
    start = marker.end() if marker else 0
    plain = _HIDDEN.sub(" ", _APOSTROPHE.sub("x", block))
    stops = {match.end() for match in _SURE_STOP.finditer(block)}
    while start < len(block):
        position, end = start, start + _STRETCH
        trusted = end - _LOOKAHEAD if end < len(block) else end
        for piece in sentencex.segment(language, plain[start:end])[:-1]:
            if position + len(piece) > trusted:
                break
            stops.add(position + len(piece.rstrip()))
            position += len(piece)
        start = position if start < position and end < len(block) else trusted
    return sorted(stops)


def _past_closing_marks(block: str, start: int, stop: int, quoting: bool) -> int:
    """`stop`, moved past any marks that close the sentence and do not open the next."""
    if touching := _TOUCHING_CLOSERS.match(block, stop):
        return touching.end()
    spaced = _SPACED_CLOSER.match(block, stop)  # tokenised text, where only counting tells
    if not spaced:
        return stop
    sentence = block[start:stop]
    closes = {'"': quoting, "'": sentence.count(" ' ") % 2 == 1 or "`" in sentence}
    return spaced.end() if closes.get(spaced[1], True) else stop
