"""The paper's two tables, from the scores in a folder: python tables.py out SYSTEM..."""

import json
import math
import sys
from pathlib import Path

from gentool.records import read_records

FLUENCY = {"Perplexity": "perplexity", "BLEU": "bleu"}
FACTS = {
    "RG %": "rg_precision",
    "RG #": "rg_count",
    "CS precision": "cs_precision",
    "CS recall": "cs_recall",
    "CO": "co",
}


def perplexity(path):
    """By the word, whatever pieces the model spells it in. The end of a text counts as one."""
    total = words = 0
    for game in read_records([path]):
        total += game["log_likelihood"]
        words += len(game["target"].split()) + 1
    return math.exp(-total / words)


def show(rows, columns):
    print("| Beam | Model |", " | ".join(columns), "|")
    print("|---" * (2 + len(columns)) + "|")
    for beam, system, scores in rows:
        figures = (f"{scores[key]:.2f}" if key in scores else "" for key in columns.values())
        print(f"| {beam} | {system} |", " | ".join(figures), "|")


if __name__ == "__main__":
    out, systems = Path(sys.argv[1]), sys.argv[2:]
    likelihoods = {system: out / system / "likelihood.jsonl" for system in systems}
    fits = {s: {"perplexity": perplexity(path)} for s, path in likelihoods.items() if path.exists()}
    rows = [("", "template", json.loads((out / "template/valid.scores.json").read_text()))]
    for beam in (1, 5):
        for system in systems:
            scores = json.loads((out / system / f"beam{beam}.scores.json").read_text())
            rows.append((beam, system, scores | fits.get(system, {})))
    show(rows, FLUENCY)
    print()
    show(rows, FACTS)
