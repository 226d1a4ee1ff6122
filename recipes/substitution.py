"""The substitution baseline: the nearest training text, with its values swapped for the table's.

python substitution.py train.jsonl test.jsonl > out.jsonl
"""

import re
import sys
from collections import Counter

from gentool.records import parse_table, read_records, targets_of, write_records
from gentool.templates.slots import slots_of


def values_of(record):
    """The table's values by field, with a field that repeats numbered in order."""
    values, seen = {}, Counter()
    for slot in slots_of(parse_table(record["table"])):
        values[slot.key, seen[slot.key]] = slot.value
        seen[slot.key] += 1
    return values


def closeness(ours, theirs):
    """First the share of fields in common, then the number of equal values."""
    shared = ours.keys() & theirs.keys()
    return len(shared) / len(ours.keys() | theirs.keys()), sum(ours[k] == theirs[k] for k in shared)


def substitute(text, old, new):
    swaps = {old[key].lower(): new[key] for key in reversed(old) if key in new}
    if not swaps:
        return text
    longest_first = "|".join(map(re.escape, sorted(swaps, key=len, reverse=True)))
    pattern = re.compile(rf"(?<!\w)(?:{longest_first})(?!\w)", re.IGNORECASE)
    return pattern.sub(lambda match: swaps.get(match[0].lower(), match[0]), text)


def outputs(train, test):
    examples = [(values_of(record), targets_of(record)[0]) for record in train]
    for record in test:
        values = values_of(record)
        nearest, text = max(examples, key=lambda example: closeness(values, example[0]))
        yield record | {"output": substitute(text, nearest, values)}


if __name__ == "__main__":
    write_records(outputs(*(read_records([path]) for path in sys.argv[1:])))
