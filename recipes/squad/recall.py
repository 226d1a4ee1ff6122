"""The percentage of `retrieve`'s records, on stdin, whose own paragraph is among the first few."""

import json
import sys

records = [
    (record["paragraph"], [passage["source"] for passage in record["passages"]])
    for record in map(json.loads, sys.stdin)
]
hits = {top: sum(own in found[:top] for own, found in records) for top in (1, 5, 20)}
print(json.dumps({f"top_{top}": round(100 * n / len(records), 2) for top, n in hits.items()}))
