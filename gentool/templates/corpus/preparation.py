"""From pairs to a vocabulary, and examples fit to learn from."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from gentool.facts.flat.reader import FlatReader
from gentool.records import GentoolError, Table
from gentool.templates.corpus.alignment import Alignment, align
from gentool.templates.corpus.collocation import with_collocations
from gentool.templates.corpus.editing import with_a_slot_less, without_padding
from gentool.templates.corpus.frames import with_frames
from gentool.templates.corpus.survey import build_vocabulary
from gentool.templates.decoding.checking import is_grammatical
from gentool.templates.examples import (
    Example,
    encode,
    join,
    sentences,
    without_unsaid,
)
from gentool.templates.vocabulary import Vocabulary

MIN_GRAMMATICAL = 0.55  # with fewer such texts, the rules of grammar do not fit the corpus
MIN_FRAGMENTS, FRAGMENT_SHARE = 2000, 1 / 12
CUTS = 2000


class Prepared(NamedTuple):
    vocabulary: Vocabulary
    texts: list[Example]
    smaller: list[Example]  # made from the texts, to teach tables that have fewer fields
    valid: list[Example]


def prepare(
    pairs: Sequence[tuple[Table, str]],
    valid: Sequence[tuple[Table, str]],
    reader: FlatReader | None,
    seed: int,
) -> Prepared:
    corpus = [alignment for alignment in align(pairs, reader) if alignment.anchors]
    if not corpus:
        raise GentoolError(
            "no text states a value of its table, so there is nothing to learn; "
            "check that 'target' describes 'table'"
        )
    fields = reader.lexicon.fields if reader else {}
    vocabulary = build_vocabulary(corpus, {key: f.values for key, f in fields.items() if f.values})
    if not reader:
        corpus = [a for a in corpus if _says_all(a, vocabulary)] or corpus
    texts = without_padding(_examples(corpus, vocabulary), vocabulary)
    sound = [text for text in texts if is_grammatical(text, vocabulary)]
    if len(sound) >= MIN_GRAMMATICAL * len(texts):
        texts = sound  # or the model would learn the writers' slips
    else:
        vocabulary = replace(vocabulary, verbs=[])
    vocabulary = with_frames(with_collocations(vocabulary, texts), texts)
    smaller = _fragments(texts, seed) + with_a_slot_less(
        texts, vocabulary, min(2 * len(texts), CUTS), seed
    )
    held_out = without_padding(_examples(align(valid, reader), vocabulary), vocabulary)
    return Prepared(vocabulary, texts, smaller, held_out)


def _says_all(alignment: Alignment, vocabulary: Vocabulary) -> bool:
    """With no reader, a slot that is not copied was likely said in words that went unnoticed."""
    said = {anchor.slot for anchor in alignment.anchors}
    kinds = (vocabulary.kind(s) for index, s in enumerate(alignment.slots) if index not in said)
    return not any(kind and vocabulary.meanings[kind.meaning].required for kind in kinds)


def _examples(corpus: Sequence[Alignment], vocabulary: Vocabulary) -> list[Example]:
    texts = (sentences(encode(alignment, vocabulary)[0]) for alignment in corpus)
    return [join(parts) for parts in texts if parts]


def _fragments(texts: list[Example], seed: int) -> list[Example]:
    """Single sentences of longer texts. A later one may not name the topic: "It is called X"."""
    openers = Counter(text.kinds[text.plan[0]].field for text in texts)
    ((topic, _),) = openers.most_common(1)
    parts = [
        part
        for split in (split for split in map(sentences, texts) if len(split) > 1)
        for place, part in enumerate(split)
        if place == 0 or all(part.kinds[entry].field != topic for entry in part.plan)
    ]
    count = min(len(parts), max(MIN_FRAGMENTS, round(FRAGMENT_SHARE * len(texts))))
    return [without_unsaid(part) for part in random.Random(seed).sample(parts, count)]
