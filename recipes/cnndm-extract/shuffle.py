"""Shuffle the sentences of each record's `text`, so that position tells nothing."""

import json
import random
import sys

from gentool.text.sentences import split_sentences

for number, line in enumerate(sys.stdin):
    record = json.loads(line)
    sentences = split_sentences(record["text"])
    random.Random(number).shuffle(sentences)
    print(json.dumps(record | {"text": "\n\n".join(sentences)}))
