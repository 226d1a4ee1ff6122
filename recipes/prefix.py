"""The prefix baseline: each text's first words, as many as give the best ROUGE-1 in validation.

python prefix.py valid.jsonl test.jsonl > out.jsonl
"""

import sys
from itertools import islice

from gentool.commands.score import score
from gentool.records import notify, read_records, write_records

LENGTHS = range(3, 31)
SURVEYED = 2000


def prefixes(records, length):
    return (record | {"output": " ".join(record["text"].split()[:length])} for record in records)


if __name__ == "__main__":
    valid, test = (read_records([path]) for path in sys.argv[1:])
    some = list(islice(valid, SURVEYED))
    best = max(LENGTHS, key=lambda length: score(prefixes(some, length), ["rouge"])["rouge1"])
    notify(f"the best prefix has {best} words")
    write_records(prefixes(test, best))
