"""The peers' side of `everything.py`. Each gives the seconds for a file of records.

As in gentool's own Python call, imports are left out, and reading, loading and indexing are not.
"""

import json
import subprocess
import time
from functools import wraps
from pathlib import Path

HERE = Path(__file__).parent


def load(path):
    return [json.loads(line) for line in Path(path).read_bytes().splitlines()]


def timed(prepare):
    @wraps(prepare)
    def peer(path, **options):
        work = prepare(**options)
        start = time.perf_counter()
        work(load(path))
        return time.perf_counter() - start

    return peer


def sumy(path):
    """SumBasic is its fastest method. Only the summarising is timed."""
    command = [HERE / "out/sumy/bin/python", HERE / "summarize_sumy.py", "sum_basic", path]
    return float(subprocess.run(command, capture_output=True, check=True).stderr.split()[-1])


@timed
def bm25s(documents):
    import bm25s
    import Stemmer

    def work(records):
        quiet = {"show_progress": False}
        options = {"stemmer": Stemmer.Stemmer("english")} | quiet
        peer = bm25s.BM25(corpus=(paragraphs := load(documents)))
        peer.index(bm25s.tokenize([each["text"] for each in paragraphs], **options), **quiet)
        peer.retrieve(bm25s.tokenize([r["question"] for r in records], **options), k=5, **quiet)

    return work


@timed
def transformers():
    from qa_transformers import Peer

    Peer()  # it imports the model's own modules

    def work(records):
        peer = Peer()
        return [peer(record["question"], record["context"]) for record in records]

    return work


@timed
def sacrebleu():
    from sacrebleu import corpus_bleu

    return lambda rs: corpus_bleu([r["output"] for r in rs], [[r["target"] for r in rs]])


@timed
def rouge_score():
    from rouge_score.rouge_scorer import RougeScorer

    scorer = RougeScorer(["rouge1", "rouge2", "rouge4", "rougeL", "rougeLsum"], use_stemmer=True)
    return lambda records: [scorer.score(r["target"], r["output"]) for r in records]
