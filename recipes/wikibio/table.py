"""A row for each scores.json that is named."""

import json
import sys
from pathlib import Path

NAMES = {
    "ngram": "Kneser-Ney",
    "fields": "Window decoder: fields",
    "words": "Window decoder: fields and words",
    "out": "Template model",
}

if __name__ == "__main__":
    print("| Model | BLEU | NIST | ROUGE-4 |\n|---|---|---|---|")
    for path in map(Path, sys.argv[1:]):
        scores = json.loads(path.read_text())
        figures = " | ".join(f"{scores[key]:.2f}" for key in ("bleu", "nist", "rouge4"))
        print(f"| {NAMES[path.parent.name]} | {figures} |")
