"""Keep 100 of a model's templates, less the patterns that a file lists, and number them anew.

python curate.py MODEL rejected.tsv
"""

import json
import sys
from pathlib import Path

model, rejected = map(Path, sys.argv[1:])
unwanted = {line.split("\t")[0] for line in rejected.read_text("utf-8").splitlines()}
path = model / "templates.jsonl"
templates = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
kept = [template for template in templates if template["pattern"] not in unwanted][:100]
lines = (json.dumps(t | {"id": n}, ensure_ascii=False) + "\n" for n, t in enumerate(kept, 1))
path.write_text("".join(lines), "utf-8")
