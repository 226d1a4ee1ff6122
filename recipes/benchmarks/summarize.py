"""Time the oracle beside rouge-score, and single long texts: `python summarize.py stories`."""

import json
import sys
import time
from pathlib import Path

from rouge_score.rouge_scorer import RougeScorer

from gentool.commands.summarize_extract import summarize_extract
from gentool.summarize.document import document_of

ORACLE_STORIES = 100


def timed(function, *arguments, **options):
    start = time.perf_counter()
    result = function(*arguments, **options)
    return time.perf_counter() - start, result


def summarize(records, **options):
    return list(summarize_extract(records, **options))


def spread(items, count):
    return items[:: max(len(items) // count, 1)][:count]


def greedy_loop(scorer, sentences, reference):
    def rouge(chosen):
        scores = scorer.score(reference, " ".join(sentences[index] for index in chosen))
        return scores["rouge1"].fmeasure + scores["rouge2"].fmeasure

    chosen, reached = [], 0
    for _ in range(min(3, len(sentences))):
        tried = [sorted([*chosen, index]) for index in range(len(sentences)) if index not in chosen]
        scores = list(map(rouge, tried))
        if max(scores) <= reached:
            break
        chosen, reached = tried[scores.index(max(scores))], max(scores)
    return "\n".join(sentences[index] for index in chosen)


def against_rouge_score(records):
    """rouge-score drops letters outside ASCII, so the two are compared on stories with none."""
    plain = [r for r in records if not any(c.isalnum() for c in set(str(r)) if not c.isascii())]
    plain = spread(plain, ORACLE_STORIES)
    summarize([{"text": "a", "target": "a"}], method="oracle")  # imports
    seconds, ours = timed(summarize, plain, method="oracle")
    scorer = RougeScorer(["rouge1", "rouge2"], use_stemmer=True)
    loop = (greedy_loop(scorer, document_of(r).sentences, r["target"]) for r in plain)
    peer_seconds, theirs = timed(list, loop)
    return {
        "stories": len(plain),
        "same": sum(r["output"] == output for r, output in zip(ours, theirs, strict=True)),
        "gentool": round(len(plain) / seconds),
        "rouge_score": round(len(plain) / peer_seconds, 1),
        "ratio": round(peer_seconds / seconds),
    }


def books(records):
    """Seconds for one text of so many words."""
    words = " ".join(record["text"] for record in records).split()
    return {
        f"{size} words, {name}": round(timed(summarize, [{"text": text}], **limit)[0], 2)
        for size in (100_000, 1_000_000)
        for text in [" ".join(words[:size])]
        for name, limit in (("3 sentences", {}), ("a fifth", {"ratio": 0.2}))
    }


def main(path):
    records = [json.loads(line) for line in Path(path).read_text().splitlines()]
    figures = {
        "oracle": against_rouge_score(records),
        "books": books(records),
    }
    print(json.dumps(figures, indent=2))


if __name__ == "__main__":
    main(*sys.argv[1:])
