"""Draw N rows, each a table with one of its references: `python rows.py N records.jsonl`."""

import random
import sys

from gentool.records import read_records, targets_of, write_records

count, path = sys.argv[1:]
rows = [record | {"target": text} for record in read_records([path]) for text in targets_of(record)]
write_records(random.Random(0).sample(rows, int(count)))
