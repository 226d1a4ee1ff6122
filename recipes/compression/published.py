"""Records from Filippova and Altun's files, in which JSON objects follow one another.

python published.py sent-comp.train01.json.gz ... > out.jsonl
"""

import json
import re
import sys

from gentool.corpora.lines import read_text
from gentool.records import write_records


def pairs(path):
    for text in re.split(r"\n\s*\n(?=\{)", read_text(path, "utf-8")):
        example = json.loads(text)
        yield {"text": example["graph"]["sentence"], "target": example["compression"]["text"]}


if __name__ == "__main__":
    write_records(pair for path in sys.argv[1:] for pair in pairs(path))
