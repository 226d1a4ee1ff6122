"""Choosing a model's own templates by trying many of them on tables of every size."""

import random
from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np
import torch
from rapidfuzz.distance import LCSseq

from gentool.records import Record, Table, in_parts, progress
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
from gentool.text.english import ARTICLES, SENTENCE_ENDS

FAVOURITES = 6  # places that go to the model's own wordings
CANDIDATES, JUDGES = 120, 60  # for those places, and the tables that they are tried on
SHORTLIST = 1500
PROBES, CROWDED_SIZE = 48, 4
MAX_TEXTS, MAX_TABLES = 25_000, 1500
UNSAYABLE = -15.0  # the fluency of a text that could not be made
TOPIC_SHARE = 0.95  # of texts that state a field, for every template to
FLUENT_SHARE = 0.95  # of the shortlist that may be chosen, however novel the rest
LOST_WORD = 7.0  # in nats of fluency
NOVELTY = 1.4  # for each probe that gets a text that no chosen template gave it

Counted = tuple[Segmented, int]


class _Entrant(NamedTuple):
    text: Segmented
    count_: int
    fluency: float
    lost_words: float
    outputs: set[tuple[int, ...]]  # the tokens that it gave, each after the number of its probe


def audition(
    model: TemplateModel, pairs: Sequence[tuple[Table, str]], top: int, seed: int
) -> list[Record]:
    pairs = random.Random(seed).sample(pairs, min(len(pairs), MAX_TEXTS))
    writer = Writer(model)
    tables = list(dict.fromkeys(table for table, _ in pairs))[:MAX_TABLES]
    subjects = subjects_of(tables, model.vocabulary)
    favourites = _favourites(writer, subjects)
    shortlist = _merged([*favourites, *_shortlist(writer, pairs)], model.vocabulary)

    probes, entrants = _probes(subjects), []
    with progress("Trying templates", len(shortlist)) as advance:
        for part in in_parts(shortlist, 50):
            entrants += _try(writer, part, probes)
            advance(len(part))
    chosen = _select(entrants, len(favourites), top)
    return list(template_records((entrant.text, entrant.count_) for entrant in chosen))


def _favourites(writer: Writer, subjects: list[Subject]) -> list[Counted]:
    """A few of the model's own wordings, such that every table has one that suits it well."""
    own = [text for text in writer.write([(s, s.brief()) for s in subjects]) if text]
    segmented = []
    for text, segments in zip(own, segment_texts(writer.model, own), strict=True):
        stops = [i + 1 for i, part in enumerate(segments) if part["text"].strip() in SENTENCE_ENDS]
        for end in {*stops[:1], len(segments)}:  # a first sentence can be completed in many ways
            segmented.append(summarise(segments[:end], text.subject.table))
    candidates = _merged(choose_templates(segmented, CANDIDATES), writer.model.vocabulary)
    templates, judges = [Template(text.pattern) for text, _ in candidates], subjects[:JUDGES]
    jobs = [(s, s.brief(template, complete=True)) for template in templates for s in judges]
    written = [text.score if text else 4 * UNSAYABLE for text in writer.write(jobs, EFFORTS[:1])]
    scores = np.reshape(written, (len(templates), len(judges)))
    chosen: list[int] = []
    best = np.full(len(judges), -np.inf)
    for _ in range(min(FAVOURITES, len(candidates))):
        chosen.append(int(np.maximum(scores, best).sum(1).argmax()))
        best = np.maximum(best, scores[chosen[-1]])
    return [candidates[index] for index in dict.fromkeys(chosen)]


def _shortlist(writer: Writer, pairs: Sequence[tuple[Table, str]]) -> list[Counted]:
    """Writers' templates as the model says them, which drops whatever it may not say."""
    found = segment_pairs(writer.model, pairs)
    texts = [summarise(segments, stated) for stated, segments in found]
    tables = {text: stated for text, (stated, _) in zip(texts, found, strict=True)}
    jobs, counts = [], []
    said = Counter(field for text in texts for field in set(text.fields))
    topics = {field for field, count in said.items() if count > TOPIC_SHARE * len(texts)}
    for text, count in choose_templates((t for t in texts if topics <= {*t.fields}), SHORTLIST):
        for subject in subjects_of([tables[text]], writer.model.vocabulary):
            jobs.append((subject, subject.brief(Template(text.pattern))))
            counts.append(count)
    vocabulary = writer.model.vocabulary
    sound = [
        (text, count)
        for text, count in zip(writer.write(jobs), counts, strict=True)
        if text and fits_frames(text.example, vocabulary, vocabulary.frames)
    ]
    segmented = segment_texts(writer.model, [text for text, _ in sound])
    return [
        (summarise(segments, text.subject.table), count)
        for (text, count), segments in zip(sound, segmented, strict=True)
    ]


def _merged(templates: list[Counted], vocabulary: Vocabulary) -> list[Counted]:
    """One of those that differ only in words that a value can change: "a rating of", "rated"."""
    pliant = vocabulary.label_words | ARTICLES | {"of", "on", "at", "with"}
    merged: dict[tuple[str, ...], Counted] = {}
    for text, count in templates:
        key = tuple(word for word in text.words if word not in pliant)
        first, total = merged.get(key, (text, 0))
        merged[key] = first, total + count
    return list(merged.values())


def _probes(subjects: list[Subject]) -> list[Subject]:
    """Tables of every size, but most of the size at which templates begin to sound alike."""
    by_size: dict[int, list[Subject]] = {}
    for subject in subjects:
        by_size.setdefault(len(subject.slots), []).append(subject)
    turns = [
        (turn * (1 if size == CROWDED_SIZE else 8), subject)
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
        scores = sorted(next(fluencies) if made else UNSAYABLE for made in own)
        # One broken sentence in thirty matters more than how smooth the rest are.
        fluency = (fmean(scores) + fmean(scores[:3])) / 2
        lost = fmean(_lost_words(made, writer.model.vocabulary) if made else 0 for made in own)
        outputs = {(n, *made.example.tokens) for n, made in enumerate(own) if made}
        entrants.append(_Entrant(text, count, fluency, lost, outputs))
    return entrants


def _lost_words(text: Text, vocabulary: Vocabulary) -> int:
    """How many words the text lacks, of those between fields that the table has."""
    template = text.brief.template
    steps = fit(template, text.example.kinds, vocabulary).steps if template else []
    words = [vocabulary.word_ids.get(str(w)) for step in steps if step.intact for w in step.words]
    return len(words) - LCSseq.similarity(words, text.example.tokens)


@torch.inference_mode()
def _fluencies(model: TemplateModel, texts: list[Text]) -> list[float]:
    """How likely each text's plan and its least likely word are, less the search's charges."""
    fluencies: list[float] = []
    for part in in_parts(texts, 128):
        batch = Batch.of([without_unsaid(text.example) for text in part], model.device)
        words, plans = log_likelihood(model.hsmm(batch)), model.planner(batch)
        bonus = WORD_BONUS * (lengths_of(batch.tokens) - lengths_of(batch.plans))
        charges = words.sum(1) + plans + bonus - plans.new_tensor([text.score for text in part])
        fluencies += (words.amin(1) + plans / lengths_of(batch.plans) - charges / 3).tolist()
    return fluencies


def _select(entrants: list[_Entrant], favourites: int, top: int) -> list[_Entrant]:
    """The first `favourites` entrants, and then the most fluent that add the most variety."""
    chosen = entrants[: min(favourites, top)]
    entrants = [entrant for entrant in entrants[favourites:] if len(set(entrant.text.fields)) > 1]
    entrants.sort(key=lambda entrant: -entrant.fluency)
    del entrants[max(top, round(FLUENT_SHARE * len(entrants))) :]
    heard = {output for entrant in chosen for output in entrant.outputs}
    while entrants and len(chosen) < top:
        best = max(
            entrants,
            key=lambda e: e.fluency - LOST_WORD * e.lost_words + NOVELTY * len(e.outputs - heard),
        )
        entrants.remove(best)
        chosen.append(best)
        heard |= best.outputs
    return sorted(chosen, key=lambda entrant: (-entrant.count_, -entrant.fluency))
