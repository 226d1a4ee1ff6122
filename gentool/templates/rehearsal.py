"""Finding, among the texts that a model would write, those that agree best with the writers.

The likeliest plan is often not the plan of the best text. A model that has rehearsed the best texts
finds their like with a narrow search.
"""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Sequence

from gentool.records import Table
from gentool.templates.decoding.drafting import Draft, Drafter, Effort
from gentool.templates.decoding.rendering import render
from gentool.templates.decoding.writing import Subject, subjects_of
from gentool.templates.examples import Example
from gentool.templates.model import TemplateModel
from gentool.text.tokens import tokenize

TABLES, TABLES_AT_ONCE = 1600, 64
SIZE_SPREAD = 4  # the larger of two tables comes first, if they differ by this many cells
WIDE = Effort(plans=16, width=30, n_best=30, margin=10.0)
NAT = 1.5  # what a draft's log-probability counts for, in points of agreement
ORDERS = range(1, 5)


def best_texts(
    model: TemplateModel, pairs: Sequence[tuple[Table, str]], seed: int
) -> list[Example]:
    """For a sample of the tables. It leans to large ones, which are rare and have most plans."""
    references: defaultdict[Table, list[str]] = defaultdict(list)
    for table, text in pairs:
        references[table].append(text)
    rng = random.Random(seed)
    tables = sorted(references, key=lambda table: -len(table) - SIZE_SPREAD * rng.random())
    subjects = subjects_of(sorted(tables[:TABLES], key=len), model.vocabulary)

    drafter, best = Drafter(model), []
    for start in range(0, len(subjects), TABLES_AT_ONCE):
        part = subjects[start : start + TABLES_AT_ONCE]
        for subject, drafts in zip(
            part, drafter.draft([s.brief() for s in part], WIDE), strict=True
        ):
            if drafts:
                best.append(_closest(drafts, subject, references[subject.table], model).example)
    return best


def _closest(
    drafts: list[Draft], subject: Subject, references: list[str], model: TemplateModel
) -> Draft:
    texts = [tokenize(reference).words for reference in references]
    written: Counter[tuple[str, ...]] = Counter()
    for words in texts:
        written |= _ngrams(words)

    def merit(draft: Draft) -> float:
        words = tokenize(render(draft.example, subject.slots, (), model.vocabulary)[0]).words
        matches: Counter[int] = Counter()
        for ngram, count in (_ngrams(words) & written).items():
            matches[len(ngram)] += count
        # Smoothed sentence BLEU, on the references' counts made once for all the drafts.
        precisions = ((matches[n] + 1) / (max(0, len(words) - n + 1) + 1) for n in ORDERS)
        length = min(map(len, texts), key=lambda length: abs(length - len(words)))
        brevity = math.exp(min(0, 1 - length / len(words)))
        return 100 * brevity * math.prod(precisions) ** (1 / len(ORDERS)) + NAT * draft.score

    return max(drafts, key=merit)


def _ngrams(words: list[str]) -> Counter[tuple[str, ...]]:
    shifted = [words[start:] for start in range(len(ORDERS))]
    return Counter(ngram for n in ORDERS for ngram in zip(*shifted[:n], strict=False))
