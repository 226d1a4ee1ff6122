"""Choosing a model's own templates by trying many of them on tables of every size."""

import random
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import torch

from gentool.records import Record, RecordError, Table, attempt, progress
from gentool.templates.examples import without_unsaid
from gentool.templates.extraction import (
    Segmented,
    apportion,
    choose_templates,
    summarise,
    template_records,
)
from gentool.templates.lattice import log_likelihood
from gentool.templates.model import TemplateModel
from gentool.templates.segmenting import segment_pairs, segment_texts
from gentool.templates.template import Template
from gentool.templates.tensors import Batch, lengths_of
from gentool.templates.word_search import WORD_BONUS
from gentool.templates.writing import EFFORTS, Subject, Text, Writer, subject_of

TOP = 100
SHORTLIST = 700
PROBES = 20
MAX_TEXTS = 25_000
UNSAYABLE = -15.0  # the fluency of a text that could not be made
NOVELTY, SAME_OPENING = 6.0, 0.03


class _Entrant(NamedTuple):
    text: Segmented
    count_: int
    fluency: float
    outputs: set[tuple[int, ...]]  # the tokens that it gave, each after the number of its probe


def audition(model: TemplateModel, pairs: Sequence[tuple[Table, str]], seed: int) -> list[Record]:
    rng = random.Random(seed)
    pairs = rng.sample(pairs, min(len(pairs), MAX_TEXTS))
    tables: dict[str, Table] = {}  # by text
    segmented = []
    for stated, segments in segment_pairs(model, pairs):
        segmented.append(summarise(segments, stated))
        tables[segmented[-1].example] = stated

    writer = Writer(model)
    shortlist = _polished(writer, choose_templates(segmented, SHORTLIST), tables)
    probes = _probes(model, [table for table, _ in pairs])
    entrants = []
    with progress("Trying templates", len(shortlist)) as advance:
        for start in range(0, len(shortlist), 50):
            entrants += _try(writer, shortlist[start : start + 50], probes)
            advance(50)
    return list(template_records((e.text, e.count_) for e in _select(entrants)))


def _polished(
    writer: Writer, shortlist: list[tuple[Segmented, int]], tables: dict[str, Table]
) -> list[tuple[Segmented, int]]:
    """Each template as the model says it of its own table, which drops what it may not say."""
    jobs, counts = [], []
    for found, count in shortlist:
        subject = attempt(subject_of, tables[found.example], writer.model.vocabulary)
        if not isinstance(subject, RecordError):
            jobs.append((subject, subject.brief(Template(found.pattern))))
            counts.append(count)
    written = [pair for pair in zip(writer.write(jobs), counts, strict=True) if pair[0]]
    texts = [text for text, _ in written if text]
    merged: dict[tuple[str, ...], tuple[Segmented, int]] = {}
    for text, segments, (_, count) in zip(
        texts, segment_texts(writer.model, texts), written, strict=True
    ):
        polished = summarise(segments, text.subject.table)
        key = tuple("a" if word == "an" else word for word in polished.words)
        first, total = merged.get(key, (polished, 0))
        merged[key] = first, total + count
    return list(merged.values())


def _probes(model: TemplateModel, tables: Sequence[Table]) -> list[Subject]:
    """Tables of each size in turn."""
    by_size: dict[int, list[Subject]] = {}
    for table in dict.fromkeys(tables[:5000]):
        subject = attempt(subject_of, table, model.vocabulary)
        if not isinstance(subject, RecordError):
            by_size.setdefault(len(subject.slots), []).append(subject)
    turns = [(turn, s) for found in by_size.values() for turn, s in enumerate(found[:PROBES])]
    return [subject for _, subject in sorted(turns, key=lambda turn: turn[0])[:PROBES]]


def _try(
    writer: Writer, shortlist: list[tuple[Segmented, int]], probes: list[Subject]
) -> list[_Entrant]:
    templates = [Template(text.pattern) for text, _ in shortlist]
    jobs = [(probe, probe.brief(template)) for template in templates for probe in probes]
    texts = writer.write(jobs, EFFORTS[:1])
    fluencies = iter(_fluencies(writer.model, [text for text in texts if text]))
    entrants = []
    for index, (text, count) in enumerate(shortlist):
        own = texts[index * len(probes) : (index + 1) * len(probes)]
        scores = sorted(next(fluencies) if made else UNSAYABLE for made in own)
        outputs = {(n, *made.example.tokens) for n, made in enumerate(own) if made}
        # One broken sentence in twenty matters more than how smooth the rest are.
        fluency = (sum(scores) / len(scores) + sum(scores[:2]) / 2) / 2
        entrants.append(_Entrant(text, count, fluency, outputs))
    return entrants


@torch.inference_mode()
def _fluencies(model: TemplateModel, texts: list[Text]) -> list[float]:
    """How likely each text's plan and its least likely word are, less the search's charges."""
    fluencies: list[float] = []
    for part in (texts[start : start + 128] for start in range(0, len(texts), 128)):
        batch = Batch.of([without_unsaid(text.example) for text in part], model.device)
        words, plans = log_likelihood(model.hsmm(batch)), model.planner(batch)
        bonus = WORD_BONUS * (lengths_of(batch.tokens) - lengths_of(batch.plans))
        charges = words.sum(1) + plans + bonus - plans.new_tensor([text.score for text in part])
        fluencies += (words.amin(1) + plans / lengths_of(batch.plans) - charges / 3).tolist()
    return fluencies


def _select(entrants: list[_Entrant]) -> list[_Entrant]:
    sizes = Counter(_size(entrant) for entrant in entrants)
    places = apportion({size: count**2 for size, count in sizes.items()}, sizes, TOP)
    heard: set[tuple[int, ...]] = set()
    openings: Counter[tuple[str, ...]] = Counter()

    def merit(entrant: _Entrant) -> float:
        novelty = len(entrant.outputs - heard) / PROBES
        return entrant.fluency + NOVELTY * novelty - SAME_OPENING * openings[entrant.text.words[:3]]

    chosen = []
    while entrants := [entrant for entrant in entrants if places[_size(entrant)]]:
        chosen.append(best := max(entrants, key=merit))
        entrants.remove(best)
        places[_size(best)] -= 1
        heard |= best.outputs
        openings[best.text.words[:3]] += 1
    return sorted(chosen, key=lambda entrant: (-entrant.count_, -entrant.fluency))


def _size(entrant: _Entrant) -> int:
    return len(set(entrant.text.fields))
