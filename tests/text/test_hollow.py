import subprocess
import sys

PROGRAM = """
import sys
from gentool.commands.score import score
from gentool.commands.summarize_extract import summarize_extract

assert score([{"output": "cats ran", "target": "cat ran"}], ["rouge"])["rouge2"] == 100
assert next(summarize_extract([{"text": "Cats ran."}]))["output"] == "Cats ran."
assert not {"numpy", "nltk", "bm25s"} & sys.modules.keys()

import bm25s, nltk
from rouge_score.rouge_scorer import RougeScorer

assert bm25s.BM25 and nltk.stem.PorterStemmer().stem("cats") == "cat"
assert RougeScorer(["rouge1"]).score_multi(["a", "b"], "b")["rouge1"].fmeasure == 1  # uses numpy
"""


def test_libraries_that_were_imported_in_part_are_still_whole_for_the_caller():
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
