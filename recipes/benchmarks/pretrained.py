"""Time t5-small, English to German with a beam of 4, beside transformers and CTranslate2.

Usage: python pretrained.py PEERS_PYTHON CONVERTED_MODEL records.jsonl LINES
"""

import json
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path

import sacrebleu

from gentool.commands.translate import translate
from gentool.nn.device import default_device, has_fast_bf16
from gentool.nn.hardware import configure
from gentool.records import available_cores, read_records

MODEL, BEAM, INSTRUCTION = "google-t5/t5-small", 4, "translate English to German: "


def with_gentool(precision, texts):
    """Unlike the peers' times, this includes loading the model."""
    configure("cpu", precision)
    start = time.perf_counter()
    results = translate([{"text": text} for text in texts], MODEL, beam=BEAM)
    outputs = [result["output"] for result in results]
    return time.perf_counter() - start, outputs


def main(python, converted, path, lines):
    records = list(islice(read_records([path]), int(lines)))
    texts = [INSTRUCTION + record["text"] for record in records]
    references = [[record["target"] for record in records]]
    configure("cpu")
    settings = ["transformers float32", "CTranslate2 float32", "CTranslate2 int8"]
    precisions = ["fp32"]
    if has_fast_bf16(default_device()):
        settings.append("transformers bfloat16")
        precisions.append("bf16")

    script = Path(__file__).with_name("pretrained_peers.py")
    command = [python, script, converted, str(available_cores()), *settings]
    runs = json.loads(subprocess.check_output(command, input=json.dumps(texts), text=True))
    with_gentool("fp32", texts[:1])
    runs |= {f"gentool {precision}": with_gentool(precision, texts) for precision in precisions}
    figures = {
        name: {
            "sentences_per_second": round(len(texts) / seconds, 1),
            "bleu": round(sacrebleu.corpus_bleu(outputs, references).score, 2),
        }
        for name, (seconds, outputs) in sorted(runs.items())
    }
    print(json.dumps(figures, indent=2))


if __name__ == "__main__":
    main(*sys.argv[1:])
