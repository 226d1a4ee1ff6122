"""How much summaries repeat themselves, and how long they are, beside their references.

python repeats.py test.jsonl
"""

import re
import sys

from gentool.records import read_records, write_records


def measure(texts):
    """The percentage of word trigrams that their text has already used, and the mean length."""
    repeated = trigrams = length = 0
    for text in texts:
        words = re.findall(r"\w+", text.lower())
        own = list(zip(words, words[1:], words[2:], strict=False))
        repeated += len(own) - len(set(own))
        trigrams += len(own)
        length += len(words)
    return {
        "repeated_trigrams": round(100 * repeated / max(trigrams, 1), 2),
        "words": round(length / len(texts), 1),
    }


if __name__ == "__main__":
    records = list(read_records(sys.argv[1:]))
    write_records([{key: measure([each[key] for each in records]) for key in ("output", "target")}])
