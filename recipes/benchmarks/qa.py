"""Time reading and retrieval beside their peers: `python qa.py questions paragraphs`."""

import json
import sys
import tempfile
import time
from pathlib import Path

import bm25s
import Stemmer
from measure import GENTOOL, converse, run
from qa_transformers import Peer

from gentool.commands.qa_span import qa_span
from gentool.commands.retrieve import retrieve
from gentool.nn.hardware import configure

READ = 96  # questions, evenly spaced


def per_second(count, work):
    start = time.perf_counter()
    work()
    return round(count / (time.perf_counter() - start), 1)


def ours(records, precision):
    """The first batch loads the model, and is not timed."""
    configure(precision=precision)
    results = qa_span([records[0]] * 32 + records)
    for _ in range(32):
        next(results)
    return per_second(len(records), lambda: list(results))


def reading(records):
    peer = Peer()
    peer("Warm?", "Yes.")
    pairs = [(record["question"], record["context"]) for record in records]
    results = {
        "transformers, per second": per_second(len(pairs), lambda: [peer(*p) for p in pairs]),
        "qa_span(), per second": ours(records, "auto"),
        "qa_span() in fp32, per second": ours(records, "fp32"),
    }
    first, wait = converse("qa-span", records)
    results["qa-span, first answer, s"] = round(first, 1)
    results["qa-span, one at a time, median ms"] = round(1000 * wait, 1)
    with tempfile.NamedTemporaryFile("w") as file:
        print(*map(json.dumps, records), sep="\n", file=file, flush=True)
        for name, piped in (("file", False), ("pipe", True)):
            seconds, _ = run([*GENTOOL, "qa-span"], file.name, piped)
            results[f"qa-span, {len(records)} from a {name}, s"] = round(seconds, 1)
    return results


def retrieval(records, paragraphs, paths):
    """Both sides go from raw questions to the five best passages. Indexing is not timed."""
    options = {"stemmer": Stemmer.Stemmer("english"), "show_progress": False}
    peer = bm25s.BM25(corpus=paragraphs)
    peer.index(
        bm25s.tokenize([each["text"] for each in paragraphs], **options), show_progress=False
    )

    def theirs():
        tokens = bm25s.tokenize([record["question"] for record in records], **options)
        peer.retrieve(tokens, k=5, show_progress=False)

    results = {"bm25s, per second": per_second(len(records), theirs)}
    for name, rerank in (("retrieve()", True), ("retrieve(rerank=False)", False)):
        found = retrieve(records, paragraphs, rerank=rerank)
        results[f"{name}, per second"] = per_second(len(records), lambda f=found: sum(1 for _ in f))
    command = f"retrieve --documents {paths[1]}"
    seconds, _ = run([*GENTOOL, *command.split()], paths[0])
    results[f"retrieve, {len(records)} from a file, s"] = round(seconds, 1)
    results["retrieve, one at a time, ms"] = round(1000 * converse(command, records[:200])[1], 2)
    return results


def main(*paths):
    records, paragraphs = ([*map(json.loads, Path(p).read_bytes().splitlines())] for p in paths)
    results = retrieval(records, paragraphs, paths)
    results |= reading(records[:: len(records) // READ][:READ])
    print(json.dumps(results, indent=2))


if __name__ == "__main__":
    main(*sys.argv[1:])
