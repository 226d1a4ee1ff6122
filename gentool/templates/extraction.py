"""Counting state sequences, and choosing a set of them as templates. No model is needed.

The commonest sequences are all short and much alike. So each size of table gets its share of the
set, and within a size a template must be common, usual in its wording, and unlike those chosen.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from gentool.records import Record, RecordError, Table, parse_table
from gentool.templates.slots import forms, slots_of
from gentool.templates.template import Chain, format_pattern
from gentool.text.english import SENTENCE_ENDS
from gentool.text.tokens import words_of

SAME_ORDER, SAME_OPENING, SAME_PATTERN, REPEAT = 1.0, 0.15, 100.0, 3.0  # penalties
POOL = 8  # candidates weighed for each place


class Segmented(NamedTuple):
    """What is kept of one segmented text."""

    chain: Chain
    fields: tuple[str, ...]
    pattern: str
    words: tuple[str, ...]  # the pattern's, with each field as one
    example: str
    fingerprint: str | None


@dataclass
class _Group:
    """The texts that share a sequence of states and fields."""

    patterns: Counter[str] = field(default_factory=Counter)
    first: dict[str, Segmented] = field(default_factory=dict)


class _Candidate(NamedTuple):
    merit: float
    count_: int
    text: Segmented


def read_segmented(record: Record) -> Segmented:
    segments = record.get("segments")
    if not segments or not isinstance(segments, list) or not all(map(_is_segment, segments)):
        raise RecordError(
            "the record has no 'segments' of {text, state, field}; "
            "pipe it through `gentool segment-hsmm` first"
        )
    return summarise(segments, parse_table(record.get("table", {})), record.get("fingerprint"))


def summarise(segments: list[Record], table: Table, fingerprint: str | None = None) -> Segmented:
    slots = slots_of(table)
    copies = {(slot.field, words_of(text)) for slot in slots for text in forms(slot).values()}
    phrases, anchors = [], []
    words: list[str] = []
    for place, segment in enumerate(segments):
        text, name = segment["text"], segment.get("field")
        said = words_of(text)
        phrases.append((text, name, not slots or (name, said) in copies))
        words += [f"{{{name}}}"] if name else said
        if name or text.strip() in SENTENCE_ENDS:
            anchors.append(place)
    return Segmented(
        Chain(tuple(segment["state"] for segment in segments), tuple(anchors)),
        tuple(name for _, name, _ in phrases if name),
        format_pattern(phrases),
        tuple(words),
        "".join(text for text, _, _ in phrases).strip(),
        fingerprint,
    )


def _is_segment(segment: object) -> bool:
    return (
        isinstance(segment, dict)
        and isinstance(segment.get("text"), str)
        and isinstance(segment.get("state"), int)
        and isinstance(segment.get("field"), str | None)
    )


def choose_templates(texts: Iterable[Segmented], top: int) -> list[tuple[Segmented, int]]:
    """At most `top` templates, each as a text and a count, commonest first."""
    groups: defaultdict[tuple[Chain, tuple[str, ...]], _Group] = defaultdict(_Group)
    trigrams: Counter[tuple[str, ...]] = Counter()
    for text in texts:
        if text.fields:
            group = groups[text.chain, text.fields]
            group.patterns[text.pattern] += 1
            group.first.setdefault(text.pattern, text)
            trigrams.update(_trigrams(text.words))

    by_size: defaultdict[int, list[_Candidate]] = defaultdict(list)
    for (_, fields), group in groups.items():
        usual = {p: _usualness(group.first[p], trigrams) for p in group.patterns}
        best = max(usual, key=lambda p: usual[p] + math.log(group.patterns[p]))
        count, size = group.patterns.total(), len(set(fields))
        merit = math.log(count) + usual[best] - REPEAT * (len(fields) - size)
        by_size[size].append(_Candidate(merit, count, group.first[best]))

    weights = {size: size * sum(c.count_ for c in found) for size, found in by_size.items()}
    places = _apportion(weights, {size: len(found) for size, found in by_size.items()}, top)
    chosen = [c for size, found in by_size.items() for c in _varied(found, places[size])]
    chosen.sort(key=lambda candidate: (-candidate.count_, -candidate.merit))
    return [(candidate.text, candidate.count_) for candidate in chosen]


def template_records(chosen: Iterable[tuple[Segmented, int]]) -> Iterator[Record]:
    for number, (text, count) in enumerate(chosen, 1):
        yield {
            "id": number,
            "count": count,
            "fields": list(text.fields),
            "pattern": text.pattern,
            "example": text.example,
            "states": list(text.chain.states),
            "anchors": list(text.chain.anchors),
        } | ({"fingerprint": text.fingerprint} if text.fingerprint else {})


def _apportion(texts: dict[int, int], available: dict[int, int], places: int) -> Counter[int]:
    """Places for each size, by the square root of its texts, so that rare sizes get some too."""
    given: Counter[int] = Counter()
    for _ in range(min(places, sum(available.values()))):
        sizes = (size for size in texts if given[size] < available[size])
        given[max(sizes, key=lambda size: texts[size] / (given[size] + 1) ** 2)] += 1
    return given


def _trigrams(words: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    return zip(("", "", *words), ("", *words), (*words, ""), strict=False)


def _usualness(text: Segmented, trigrams: Counter[tuple[str, ...]]) -> float:
    """A writer's slip makes one trigram rare, so the rarest counts most."""
    counts = [math.log(trigrams[trigram]) for trigram in _trigrams(text.words)]
    return (min(counts) + sum(counts) / len(counts)) / 2


def _varied(candidates: list[_Candidate], places: int) -> Iterator[_Candidate]:
    pool = sorted(candidates, key=lambda candidate: -candidate.merit)[: POOL * places + 200]
    used: Counter[object] = Counter()

    def traits(text: Segmented) -> dict[object, float]:
        opening = text.words[:3], None
        return {text.fields: SAME_ORDER, opening: SAME_OPENING, text.pattern.lower(): SAME_PATTERN}

    penalties = [traits(candidate.text) for candidate in pool]
    for _ in range(places):
        best = max(
            range(len(pool)),
            key=lambda i: pool[i].merit - sum(used[t] * cost for t, cost in penalties[i].items()),
        )
        used.update(penalties.pop(best).keys())
        yield pool.pop(best)
