"""Choosing a model's own templates by trying many of them on tables of every size."""

import random
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import torch
from rapidfuzz.distance import LCSseq

from gentool.records import Record, Table, progress
from gentool.templates.corpus.frames import fits_frames
from gentool.templates.decoding.bending import fit
from gentool.templates.decoding.permissions import WORD_BONUS
from gentool.templates.decoding.writing import EFFORTS, Subject, Text, Writer, subjects_of
from gentool.templates.examples import without_unsaid
from gentool.templates.extraction import (
    Segmented,
    choose_templates,
    summarise,
    template_records,
)
from gentool.templates.model import TemplateModel
from gentool.templates.networks.lattice import log_likelihood
from gentool.templates.networks.tensors import Batch, lengths_of
from gentool.templates.segmenting import segment_pairs, segment_texts
from gentool.templates.template import Template
from gentool.templates.vocabulary import Vocabulary

TOP = 100
FAVOURITES = 10  # places that go to the model's own commonest choices
SHORTLIST = 1200
PROBES, CROWDED_SIZE = 36, 4
MAX_TEXTS, MAX_TABLES = 25_000, 1500
UNSAYABLE = -15.0  # the fluency of a text that could not be made
LOST_WORD = 0.6  # in nats of fluency
NOVELTY = 0.9  # for each probe that gets a text that no chosen template gave it

Counted = tuple[Segmented, int]


class _Entrant(NamedTuple):
    text: Segmented
    count_: int
    fluency: float
    outputs: set[tuple[int, ...]]  # the tokens that it gave, each after the number of its probe


def audition(model: TemplateModel, pairs: Sequence[tuple[Table, str]], seed: int) -> list[Record]:
    pairs = random.Random(seed).sample(pairs, min(len(pairs), MAX_TEXTS))
    writer = Writer(model)
    tables = list(dict.fromkeys(table for table, _ in pairs))[:MAX_TABLES]
    subjects = subjects_of(tables, model.vocabulary)
    own = _summaries(model, writer.write([(subject, subject.brief()) for subject in subjects]))
    favourites = choose_templates(filter(None, own), FAVOURITES)
    shortlist = _merged([*favourites, *_shortlist(writer, pairs)])

    probes, entrants = _probes(subjects), []
    with progress("Trying templates", len(shortlist)) as advance:
        for part in (shortlist[start : start + 50] for start in range(0, len(shortlist), 50)):
            entrants += _try(writer, part, probes)
            advance(len(part))
    chosen = _select(entrants, len(_merged(favourites)))
    return list(template_records((entrant.text, entrant.count_) for entrant in chosen))


def _shortlist(writer: Writer, pairs: Sequence[tuple[Table, str]]) -> list[Counted]:
    """Writers' templates as the model says them, which drops whatever it may not say."""
    found = segment_pairs(writer.model, pairs)
    texts = [summarise(segments, stated) for stated, segments in found]
    tables = {text: stated for text, (stated, _) in zip(texts, found, strict=True)}
    jobs, counts = [], []
    for text, count in choose_templates(texts, SHORTLIST):
        for subject in subjects_of([tables[text]], writer.model.vocabulary):
            jobs.append((subject, subject.brief(Template(text.pattern))))
            counts.append(count)
    vocabulary = writer.model.vocabulary
    sound = [
        t if t and fits_frames(t.example, vocabulary, vocabulary.frames) else None
        for t in writer.write(jobs)
    ]
    said = _summaries(writer.model, sound)
    return [(text, count) for text, count in zip(said, counts, strict=True) if text]


def _summaries(model: TemplateModel, written: list[Text | None]) -> list[Segmented | None]:
    segments = iter(segment_texts(model, [text for text in written if text]))
    return [summarise(next(segments), text.subject.table) if text else None for text in written]


def _merged(templates: list[Counted]) -> list[Counted]:
    """One for each wording, whatever the values."""
    merged: dict[tuple[str, ...], Counted] = {}
    for text, count in templates:
        key = tuple("a" if word == "an" else word for word in text.words)
        first, total = merged.get(key, (text, 0))
        merged[key] = first, total + count
    return list(merged.values())


def _probes(subjects: list[Subject]) -> list[Subject]:
    """Tables of every size, but most of the size at which templates begin to sound alike."""
    by_size: dict[int, list[Subject]] = {}
    for subject in subjects:
        by_size.setdefault(len(subject.slots), []).append(subject)
    turns = [
        (turn * (1 if size == CROWDED_SIZE else 5), subject)
        for size, found in by_size.items()
        for turn, subject in enumerate(found[:PROBES])
    ]
    return [subject for _, subject in sorted(turns, key=lambda turn: turn[0])[:PROBES]]


def _try(writer: Writer, shortlist: list[Counted], probes: list[Subject]) -> list[_Entrant]:
    templates = [Template(text.pattern) for text, _ in shortlist]
    jobs = [(probe, probe.brief(template)) for template in templates for probe in probes]
    texts = writer.write(jobs, EFFORTS[:1])
    fluencies = iter(_fluencies(writer.model, [text for text in texts if text]))
    entrants = []
    for index, (text, count) in enumerate(shortlist):
        own = texts[index * len(probes) : (index + 1) * len(probes)]
        scores = sorted(
            next(fluencies)
            - LOST_WORD * _lost_words(made, templates[index], writer.model.vocabulary)
            if made
            else UNSAYABLE
            for made in own
        )
        outputs = {(n, *made.example.tokens) for n, made in enumerate(own) if made}
        # One broken sentence in thirty matters more than how smooth the rest are.
        entrants.append(_Entrant(text, count, (fmean(scores) + fmean(scores[:3])) / 2, outputs))
    return entrants


def _lost_words(text: Text, template: Template, vocabulary: Vocabulary) -> int:
    """How many words the text lacks, of those between fields that the table has."""
    steps = fit(template, text.example.kinds, vocabulary).steps
    words = [vocabulary.word_ids.get(str(w)) for step in steps if step.intact for w in step.words]
    return len(words) - LCSseq.similarity(words, text.example.tokens)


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


def _select(entrants: list[_Entrant], favourites: int) -> list[_Entrant]:
    """The first `favourites` entrants, and then the most fluent that add the most variety."""
    chosen = entrants[:favourites]
    entrants = [entrant for entrant in entrants[favourites:] if len(set(entrant.text.fields)) > 1]
    heard = {output for entrant in chosen for output in entrant.outputs}
    while entrants and len(chosen) < TOP:
        best = max(entrants, key=lambda e: e.fluency + NOVELTY * len(e.outputs - heard))
        entrants.remove(best)
        chosen.append(best)
        heard |= best.outputs
    return sorted(chosen, key=lambda entrant: (-entrant.count_, -entrant.fluency))
