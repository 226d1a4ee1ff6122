"""Time gentool beside OpenNMT-py and CTranslate2, with one shape of model and one vocabulary.

`python seq2seq.py PEER_PYTHON DATA MODEL OUT [PART...]`, where a part is a function below.
"""

import json
import os
import subprocess
import sys
import time
from itertools import islice, product
from pathlib import Path

from measure import GENTOOL, run
from sacrebleu import corpus_bleu

from gentool.commands.preprocess import preprocess
from gentool.commands.translate import translate
from gentool.nn.hardware import configure
from gentool.seq2seq.model import Seq2Seq
from gentool.storage import open_model

GOAL = 30  # BLEU on validation
PATIENCE = float(os.environ.get("PATIENCE", 5))  # OpenNMT-py trains for this many times as long
SPLITS = {"train": "train", "valid": "val", "test": "test_2016_flickr"}


def report(name, **figures):
    print(json.dumps({"figure": name} | figures), flush=True)


def peer(folder, function, **arguments):
    script = Path(__file__).with_name("opennmt_peer.py").absolute()
    command = [PEER, script, function, json.dumps(arguments)]
    done = subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE)
    return json.loads(done.stdout.splitlines()[-1])


def save(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records))


def load(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def bleu(outputs, records):
    return round(corpus_bleu(outputs, [[record["target"] for record in records]]).score, 2)


def joined(lines):
    return [line.replace(" ", "").replace("▁", " ").strip() for line in lines]


def train(folder, *options, records="train.jsonl", out="model"):
    """Seconds and megabytes of the whole command, and the target tokens a second of its loop."""
    command = [*GENTOOL, "train", "seq2seq", "--restart", "--out", folder / out, *options]
    seconds, megabytes = run([*command, "--valid", folder / "valid.jsonl"], folder / records)
    record = open_model(folder / out, "seq2seq").config["training"]
    tokens = record["target_tokens"] * record["steps"] / record["steps_in_epoch"]
    return seconds, megabytes, round(tokens / load(folder / out / "metrics.jsonl")[-1]["seconds"])


def decode(model, records, **options):
    """Seconds to load the model and translate, less importing torch, and the outputs."""
    list(translate(records[:8], model))
    start = time.perf_counter()
    outputs = [each["output"] for each in translate(records, model, **options)]
    return time.perf_counter() - start, outputs


def tokenise(folder):
    """Give the peers the records in our model's pieces."""
    codec = Seq2Seq.load(open_model(folder / "model", "seq2seq")).codec
    for key, side, short, end in (
        ("text", "source", "src", ["</s>"]),
        ("target", "target", "tgt", []),
    ):
        pieces = getattr(codec, side)
        names = pieces.processor.id_to_piece(list(range(len(pieces))))
        (folder / f"pieces.{short}").write_text(json.dumps({n: i for i, n in enumerate(names)}))
        for path in folder.glob("*.jsonl"):
            lines = ([names[i] for i in pieces.encode(each[key])] + end for each in load(path))
            path.with_suffix(f".{side}").write_text("".join(" ".join(x) + "\n" for x in lines))


def training():
    folder = OUT / "multi30k"
    for split, name in SPLITS.items():
        files = [next(DATA.glob(f"multi30k/{name}.{side}*")) for side in ("de", "en")]
        save(folder / f"{split}.jsonl", preprocess("parallel", files))
    valid = load(folder / "valid.jsonl")
    for epochs in (1, 1.5, 2, 3):
        seconds, _, rate = train(folder, "--epochs", str(epochs))
        if (score := bleu(decode(folder / "model", valid)[1], valid)) >= GOAL:
            break
    report("gentool", tokens_per_second=rate, epochs=epochs, seconds=round(seconds), bleu=score)

    tokenise(folder)
    theirs = peer(folder, "train", seconds=PATIENCE * seconds)
    _, outputs = peer(folder, "opennmt", model="trained.pt", split="valid", batch=64)
    report("opennmt", **theirs, bleu=bleu(joined(outputs), valid))


def decoding():
    """All three run the weights of the Multi30k recipe's model."""
    folder = OUT / "multi30k"
    peer(folder, "transplant", weights=str(MODEL / "weights.safetensors"))
    test, given = load(folder / "test.jsonl"), {"model": "same.pt", "split": "test"}

    def timed(name, seconds, outputs, **settings):
        report(name, **settings, per_second=round(len(test) / seconds), bleu=bleu(outputs, test))

    timed("gentool", *decode(MODEL, test))
    timed("gentool", *decode(MODEL, test, margin=float("inf")), margin="none")
    for batch in (64, 256):
        seconds, outputs = peer(folder, "opennmt", **given, batch=batch)
        timed("opennmt", seconds, joined(outputs), batch=batch)
    for precision, batch, workers in [("float32", 64, 2), *product(["int8"], (16, 64), (1, 2))]:
        settings = {"precision": precision, "batch": batch, "workers": workers}
        seconds, outputs = peer(folder, "ctranslate2", **given, **settings)
        timed("ctranslate2", seconds, joined(outputs), **settings)


def memory():
    folder = OUT / "multi30k"
    (folder / "tenfold").write_text(10 * (folder / "train.jsonl").read_text())
    for records in ("train.jsonl", "tenfold"):
        _, megabytes, _ = train(folder, "--steps", "25", records=records, out="brief")
        report("memory", records=records, megabytes=round(megabytes))


def copying():
    """Barely trained models, so every output is held to 12 tokens."""
    folder = OUT / "compression"
    for split, name, every in (("train", "train", 6), ("valid", "val", 200), ("test", "test", 40)):
        records = preprocess("tsv", [next(DATA.glob(f"compression/{name}.tsv*"))])
        save(folder / f"{split}.jsonl", islice(records, 0, None, every))
    ours = train(folder, "--copy", "--steps", "30", "--width", "256", "--layers", "3")[2]
    tokenise(folder)
    theirs = peer(folder, "train", seconds=30, copy=True)["tokens_per_second"]
    report("copying, target tokens a second", gentool=ours, opennmt=theirs)
    _decode_copiers(folder)


def _decode_copiers(folder):
    peer(folder, "mend_copier")
    test = load(folder / "test.jsonl")
    ours, _ = decode(folder / "model", test, min_length=12, max_length=12, margin=float("inf"))
    held = {"model": "trained.pt", "split": "test", "options": "-min_length 12 -max_length 13"}
    theirs = min(peer(folder, "opennmt", **held, batch=batch)[0] for batch in (16, 64))
    rates = {"gentool": round(len(test) / ours), "opennmt": round(len(test) / theirs)}
    report("copying, sentences a second", **rates)


if __name__ == "__main__":
    configure()
    PEER, DATA, MODEL, OUT = (Path(argument).absolute() for argument in sys.argv[1:5])
    for part in sys.argv[5:] or ("training", "decoding", "memory", "copying"):
        globals()[part]()
