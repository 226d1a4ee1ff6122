"""sumy's summaries: `python summarize_sumy.py METHOD stories.jsonl`, in sumy's own environment.

Writes the records with their `output`, and on stderr the seconds that summarising took.
"""

import json
import sys
import time
from importlib import import_module
from pathlib import Path

from nltk.tokenize import NLTKWordTokenizer, PunktSentenceTokenizer
from sumy.nlp.stemmers import Stemmer
from sumy.nlp.tokenizers import Tokenizer
from sumy.parsers.plaintext import PlaintextParser
from sumy.utils import get_stop_words


class OfflineTokenizer(Tokenizer):
    """sumy's own tokenisers, with Punkt fitted to some stories in place of a download."""

    def __init__(self, stories):
        self.punkt = PunktSentenceTokenizer("\n\n".join(stories))
        super().__init__("english")

    def _get_sentence_tokenizer(self, language):
        return self.punkt

    def _get_word_tokenizer(self, language):
        return NLTKWordTokenizer()


def main(method, path):
    records = [json.loads(line) for line in Path(path).read_text().splitlines()]
    tokenizer = OfflineTokenizer(record["text"] for record in records[:100])
    module = import_module(f"sumy.summarizers.{method}")
    name = {"kl": "KL"}.get(method) or method.title().replace("_", "")
    summarizer = getattr(module, f"{name}Summarizer")(Stemmer("english"))
    summarizer.stop_words = get_stop_words("english")

    start = time.perf_counter()
    for record in records:
        document = PlaintextParser.from_string(record["text"], tokenizer).document
        record["output"] = "\n".join(map(str, summarizer(document, 3)))
    print(time.perf_counter() - start, file=sys.stderr)
    print(*map(json.dumps, records), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
