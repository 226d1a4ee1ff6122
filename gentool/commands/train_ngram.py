"""`train ngram`: a Kneser-Ney model of texts, or of the texts of tables."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Unpack

from gentool.commands.training import Job, Options, run_training
from gentool.lm.kneser_ney import KneserNey, as_stream
from gentool.lm.ngram_words import SPECIAL, UNKNOWN, Slots, flat_table, is_slot
from gentool.records import GentoolError, Record, counted, targets_of, text_of
from gentool.records.keys import NOT_FIELDS
from gentool.storage import save_model
from gentool.training.budget import Budget

MAX_ORDER = 10
DECODING = {"length_penalty": 1.0, "block_ngrams": 4}

Texts = list[list[tuple[str, str]]]


def train_ngram(
    records: Iterable[Record],
    out: Path | str,
    *,
    order: int = 5,
    discount: float | None = None,
    **options: Unpack[Options],
) -> Iterator[Record]:
    """Count, publish the model as `out`, and give back the records that were read.

    It learns each record's `target`, as the text of its table if it has one; or else its `text`.
    """
    if not 1 <= order <= MAX_ORDER:
        raise GentoolError(f"--order is {order}; give 1 to {MAX_ORDER}")
    if discount is not None and not 0 < discount <= 1:
        raise GentoolError(f"--discount is {discount}; give more than 0, and at most 1")
    if (options.get("budget") or Budget()) != Budget():
        raise GentoolError("counting takes one pass; leave out --steps, --epochs and --minutes")

    def learn(job: Job[Texts]) -> str:
        ids = {word: index for index, word in enumerate(SPECIAL)}
        lengths: Counter[int] = Counter()

        def numbered() -> Iterator[list[int]]:
            for text in (text for texts in job.train for text in texts if text):
                lengths[len(text)] += 1
                yield [ids.setdefault(token, len(ids)) for token, _ in text]

        stream = as_stream(numbered())
        if not lengths:
            raise GentoolError("every text is empty; check the command that feeds this one")
        model = KneserNey.estimate(stream, len(ids), order, discount)
        record: dict[str, Any] = {"texts": lengths.total(), "ngrams": len(model.keys) - 1}
        summary = (
            f"counted {counted(record['ngrams'], 'n-gram')} in {counted(record['texts'], 'text')}"
        )
        if job.valid:
            record["valid_perplexity"] = _perplexity(model, ids, job.valid)
            summary += f"; validation perplexity {record['valid_perplexity']:,}"
        fields = sorted({word.strip().rpartition(":")[0] for word in ids if is_slot(word)})
        # A table that fills few slots leaves a lone full stop as the likeliest text.
        shortest = sorted(lengths.elements())[lengths.total() // 20] if fields else 0
        config = {
            "kind": "ngram",
            "order": order,
            "discount": discount,
            "fields": fields,
            "longest": max(lengths) + 5,
            "decoding": DECODING | {"min_length": shortest},
            "training": record,
        }
        arrays = {"keys": model.keys, "shares": model.shares, "leftovers": model.leftovers}
        save_model(job.folder, config, arrays, {"vocabulary.json": list(ids)})
        return summary

    settings = {"order": order, "discount": discount}
    return run_training("ngram", records, out, _read, learn, settings, **options)


def _read(record: Record) -> Texts:
    if "target" not in record:
        return [Slots(()).split(text_of(record, "text"))]
    has_table = "table" in record or ("text" not in record and record.keys() - NOT_FIELDS)
    slots = Slots(flat_table(record) if has_table else ())
    return [slots.split(target) for target in targets_of(record)]


def _perplexity(model: KneserNey, ids: dict[str, int], valid: Iterable[Texts]) -> float:
    total = tokens = 0.0
    for text in (text for texts in valid for text in texts):
        logs = model.log_probabilities([ids.get(t, ids.get(word, UNKNOWN)) for t, word in text])
        total, tokens = total + logs.sum(), tokens + len(logs)
    return round(math.exp(-total / max(tokens, 1)), 2)
