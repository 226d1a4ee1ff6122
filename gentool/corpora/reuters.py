"""Reuters-21578 as a task of headline writing: a story's first sentence, and its title."""

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gentool.corpora.archives import read_members
from gentool.corpora.options import Split
from gentool.records import GentoolError, Record, notify
from gentool.records.files import Source, name_of
from gentool.records.record import located

_STORY = re.compile(r'<REUTERS[^>]*NEWID="(\d+)">(.*?)</REUTERS>', re.DOTALL)
_TITLE_AND_BODY = re.compile(r"<TITLE>(.*?)</TITLE>.*?<BODY>(.*?)</BODY>", re.DOTALL)
_PARAGRAPH_END = re.compile(r"\n {2,}|\n\s*(?i:reuter)\s*$")
_ENDS_AS_SENTENCE = re.compile(r"[.!?]\W?$")
_BRACKETED = re.compile(r" ?<([^<>]*)>")
_WORD = re.compile(r"[^\W_]+")
_LETTERS = re.compile(r"[^\W\d_]+")

_FOLDS = 16
_FOLD_NAMES = {0: "test", 1: "valid"}


class _Story(NamedTuple):
    id: int
    location: str
    content: str


def read_reuters(sources: Sequence[Source], *, split: Split | None = None) -> Iterator[Record]:
    """A story's number decides its split. One that repeats an earlier story is in none."""
    split = "valid" if split == "dev" else split
    seen: set[str] = set()
    left_out: Counter[str] = Counter()
    for story in sorted(story for source in sources for story in _stories(source)):
        pair = _sentence_and_headline(story.content)
        # Routine reports differ only in their figures, so those are not compared.
        keys = {" ".join(_LETTERS.findall(text.lower())) for text in pair or ()}
        is_repeat = not seen.isdisjoint(keys)
        seen |= keys
        if split not in (None, _FOLD_NAMES.get(story.id % _FOLDS, "train")):
            continue
        if pair is None:
            left_out["with no headline or no first sentence"] += 1
        elif is_repeat:
            left_out["repeating an earlier headline or sentence"] += 1
        else:
            yield located({"id": story.id, "text": pair[0], "target": pair[1]}, story.location)
    if left_out:
        counts = ", ".join(f"{count:,} {why}" for why, count in sorted(left_out.items()))
        notify(f"stories left out: {counts}")


def _stories(source: Source) -> list[_Story]:
    stories = [
        _Story(int(id), f"{name}:story {id}", content)
        for name, sgml in read_members(source, (".sgm",))
        for id, content in _STORY.findall(sgml.decode("latin-1").replace("\r", ""))
    ]
    if not stories:
        raise GentoolError(
            f"{name_of(source)}: no stories; give reuters21578.tar.gz, its folder or its .sgm files"
        )
    return stories


def _sentence_and_headline(content: str) -> tuple[str, str] | None:
    """None for a bare headline, and for a table of figures."""
    parts = _TITLE_AND_BODY.search(content)
    if parts is None:
        return None
    title, body = map(html.unescape, parts.groups())
    # The wire's first paragraph is one sentence, which a splitter would cut at "U.S. Bankruptcy".
    sentence = _without_tickers(_PARAGRAPH_END.split(body.strip(), maxsplit=1)[0])
    headline = _without_tickers(title)
    if not headline or not _ENDS_AS_SENTENCE.search(sentence):
        return None
    return sentence, _in_sentence_case(headline, body)


def _without_tickers(text: str) -> str:
    """`Cramer Inc <CRMR>` loses its symbol, and `<Gipharmex SpA>` only its brackets."""

    def unwrap(match: re.Match[str]) -> str:
        is_name = match.start() == 0 or " " in match[1] or not match[1].isupper()
        return f" {match[1]}" if is_name else ""

    return _BRACKETED.sub(unwrap, " ".join(text.split())).strip()


def _in_sentence_case(headline: str, body: str) -> str:
    """Headlines are in capitals. Each word takes its first spelling in the story, or lower case."""
    first, *words = _WORD.findall(body) or [""]
    spellings = {word.lower(): word for word in reversed(words)}
    if first.lower() not in ("a", "an", "the"):
        spellings[first.lower()] = first
    cased = _WORD.sub(lambda word: spellings.get(word[0], word[0]), headline.lower())
    cased = re.sub(r"(?<=\w')S\b", "s", cased)
    cased = re.sub(r"\b(?:\w\.){2,}", lambda initials: initials[0].upper(), cased)
    return cased[0].upper() + cased[1:]
