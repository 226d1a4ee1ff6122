"""Time the bundled model: `python templates.py train.jsonl test.jsonl`."""

import json
import random
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from measure import converse, stream

TABLES = 15_000


def distinct_tables(records, count):
    """Tables that differ in more than their names, so that no two can share a search."""
    rng, columns, tables = random.Random(0), defaultdict(dict), {}
    for record in records:
        for field, value in record["table"].items():
            columns[field][value] = None
    while len(tables) < count:
        table = {
            f: rng.choice([*c]) for f, c in columns.items() if f == "name" or rng.random() < 0.8
        }
        tables[str([(f, f in ("name", "near") or value) for f, value in table.items()])] = table
    return [{"table": table} for table in tables.values()]


def importing_torch():
    start = time.perf_counter()
    code = "import torch, os; os._exit(0)"
    subprocess.run([sys.executable, "-c", code], check=True)
    return time.perf_counter() - start


def called(function, records):
    """Results a second from Python: the model's loading is included, the imports are not."""
    start = time.perf_counter()
    return round(sum(1 for _ in function(records)) / (time.perf_counter() - start))


def main(train_path, test_path):
    train, test = (
        [*map(json.loads, Path(p).read_text().splitlines())] for p in (train_path, test_path)
    )
    tables, path = distinct_tables(train, TABLES), Path(train_path).with_name("tables.jsonl")
    path.write_text("".join(json.dumps(table) + "\n" for table in tables))
    pairs = [{"table": r["table"], "target": r["target"][0]} for r in test]
    n_pairs = sum(len(record["target"]) for record in train)

    results = {
        "generate, file": stream("generate", path, TABLES),
        "generate, pipe": stream("generate", path, TABLES, piped=True),
        "generate --format jsonl, file": stream("generate --format jsonl", path, TABLES),
        "generate --template 17, file": stream("generate --template 17", path, TABLES),
        "generate --vary, file": stream("generate --vary", path, TABLES),
        "segment-hsmm, file": stream("segment-hsmm", train_path, n_pairs),
        "segment-hsmm, pipe": stream("segment-hsmm", train_path, n_pairs, piped=True),
        "generate, one at a time, ms": round(1000 * converse("generate", tables[:200])[1], 1),
        "segment-hsmm, one at a time, ms": round(
            1000 * converse("segment-hsmm", pairs[:200])[1], 1
        ),
    }
    turns = [(importing_torch(), converse("generate", tables[:2])[0]) for _ in range(9)]
    results["import torch, s"] = round(median(torch for torch, _ in turns), 2)
    results["first sentence, s"] = round(median(first for _, first in turns), 2)

    from gentool.commands.generate import generate
    from gentool.commands.segment_hsmm import segment_hsmm

    results["generate(), test tables, per second"] = called(generate, test)
    results["generate(), per second"] = called(generate, tables)
    results["segment_hsmm(), test pairs, per second"] = called(segment_hsmm, test)
    print(json.dumps(results, indent=2))


if __name__ == "__main__":
    main(*sys.argv[1:])
