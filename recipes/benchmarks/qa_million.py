"""Index a million passages, then ask the saved index: `python qa_million.py train.jsonl FOLDER`.

A passage is four random sentences of SQuAD, about 100 words, and two invented words, which
grow the vocabulary to over a million terms as names and numbers would.
"""

import json
import random
import shutil
import sys
from pathlib import Path

from measure import GENTOOL, run

from gentool.records import read_records
from gentool.text.sentences import split_sentences

PASSAGES = 1_000_000


def write_passages(train, path):
    contexts = dict.fromkeys(record["context"] for record in read_records([train]))
    sentences = [sentence for context in contexts for sentence in split_sentences(context)]
    rng = random.Random(0)
    with path.open("w") as file:
        for number in range(PASSAGES):
            invented = [f"x{rng.randrange(2 * PASSAGES):x}" for _ in range(2)]
            text = " ".join(rng.choices(sentences, k=4) + invented)
            print(json.dumps({"id": number, "text": text}), file=file)


def main(train, folder):
    documents, index = Path(folder, "passages.jsonl"), Path(folder, "index")
    shutil.rmtree(index, ignore_errors=True)
    index.mkdir(parents=True)
    write_passages(train, documents)
    command = [*GENTOOL, "retrieve", "--documents", documents, "--index", index, "--question"]
    command.append("To whom did the Virgin Mary allegedly appear in 1858?")
    for name in ("indexing", "first question to the saved index"):
        seconds, megabytes = run(command)
        print(json.dumps({name: {"seconds": round(seconds, 2), "megabytes": round(megabytes)}}))


if __name__ == "__main__":
    main(*sys.argv[1:])
