"""Inputs of any size. Each is made up, or from a public data set."""

import os
import random
import shutil
from collections import defaultdict
from functools import cache
from itertools import cycle, islice
from pathlib import Path

from gentool.commands.preprocess import preprocess
from gentool.records import read_records

import samples

OUT = Path(__file__).with_name("out")


def data(name):
    return next(Path(os.environ["GENTOOL_DATA"]).glob(f"{name}*"))


@cache
def corpus(format, *names):
    return list(preprocess(format, list(map(data, names))))


def some(records, count):
    return islice(cycle(records), count)


def tables(count):
    """They differ in more than their names, so that no two can share a search."""
    chance, columns, found = random.Random(0), defaultdict(dict), {}
    for record in corpus("e2e", "e2e/trainset.csv"):
        for field, value in record["table"].items():
            columns[field][value] = None
    while len(found) < count:
        fields = (field for field in columns if field == "name" or chance.random() < 0.8)
        table = {field: chance.choice([*columns[field]]) for field in fields}
        found[str([(f, f in ("name", "near") or value) for f, value in table.items()])] = table
    return [{"table": table} for table in found.values()]


def pairs(count, key="target"):
    records = corpus("e2e", "e2e/trainset.csv")
    return some(({"table": r["table"], key: text} for r in records for text in r["target"]), count)


def claims(count):
    return pairs(count, "output")


def segmented(count):
    from gentool.commands.segment_hsmm import segment_hsmm

    return some(segment_hsmm(pairs(min(count, 3000))), count)


def sentences(count):
    names = "multi30k/test_2016_flickr.de", "multi30k/test_2016_flickr.en"
    return some(corpus("parallel", *names), count)


def translations(count):
    return some(corpus("parallel", "multi30k/train.de", "multi30k/train.en"), count)


def openings(count):
    return ({"id": n, "prefix": r["target"].split()[0]} for n, r in enumerate(sentences(count)))


def stories(count):
    return some(corpus("cnndm", "cnndm/test.jsonl"), count)


def summaries(count):
    from gentool.commands.summarize_extract import summarize_extract

    found = summarize_extract(some(corpus("cnndm", "cnndm/train.jsonl"), count), method="lead")
    return ({key: record[key] for key in ("output", "target")} for record in found)


def compressions(count):
    records = some(corpus("tsv", "compression/train.tsv"), count)
    return ({"output": record["text"], "target": record["target"]} for record in records)


def questions(count):
    records = corpus("squad", "squad/dev-v2.0.json")
    return some(random.Random(0).sample(records, len(records)), count)


def bare_questions(count):
    return ({"question": record["question"]} for record in questions(count))


def paragraphs(count):
    return islice(preprocess("squad", [data("squad/dev-v1.1.json")], paragraphs=True), count)


def games(count):
    return some(corpus("rotowire", "rotowire/test.json"), count)


def small_games(count):
    path = OUT / "games.json"
    path.write_text(samples.rotowire(count))
    return preprocess("rotowire", [path])


def images(count):
    return some(read_records([OUT / "../../im2latex/out/data/test.jsonl"]), count)


def formulas(count):
    return samples.lines(record["target"] for record in images(count))


def e2e_rows(count):
    from gentool.corpora.lines import read_lines

    header, *rows = read_lines(data("e2e/trainset.csv"), "utf-8")
    return header + "".join(some(rows, count))


def products(count):
    rows = ((n, *samples.story(n), f"{n}.50") for n in range(count))
    return samples.sheet([("id", "blurb", "target", "price"), *rows])


def tab_separated(count):
    return samples.sheet(samples.sentences(count), "\t")


def parallel(count):
    german, english = zip(*samples.sentences(count), strict=True)
    return {"de": samples.lines(german), "en": samples.lines(english)}


def documents(count):
    return {f"{n}.txt": record["text"] for n, record in enumerate(stories(count))}


def strokes(count):
    return {f"{n}.inkml": samples.inkml(n) for n in range(count)}


def infoboxes(count):
    return dict(zip(("in.box", "in.summary"), samples.wikibio(count), strict=True))


def typeset(count):
    pictures = {f"in/{n}.png": Path(r["image"]).read_bytes() for n, r in enumerate(images(count))}
    return {"formulas": formulas(count)} | pictures


def save(make, count, suffix):
    """The path of `make(count)`: records, a file's text, or a folder's files by name."""
    path = OUT / "inputs" / f"{make.__name__}-{count}{suffix}"
    if not path.exists():
        content, draft = make(count), path.with_suffix(".partial")
        shutil.rmtree(draft, ignore_errors=True)
        if not isinstance(content, str | dict):
            content = samples.json_lines(content)
        for name, part in (content if isinstance(content, dict) else {"": content}).items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(part if isinstance(part, bytes) else part.encode())
        draft.rename(path)
    return path
