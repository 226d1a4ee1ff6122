"""Every template on every table.

python pairs.py make tables.jsonl > pairs.jsonl
python pairs.py measure MODEL outputs.jsonl completed.jsonl
"""

import re
import sys
from collections import Counter, defaultdict
from itertools import pairwise
from statistics import mean

from rapidfuzz.distance import LCSseq

from gentool.commands.info import list_templates
from gentool.records import read_records, write_records


def make(path):
    tables = [record["table"] for record in read_records([path])]
    return ({"table": table, "use_template": n} for n in range(1, 101) for table in tables)


def words_between(pattern):
    """The plain words between each two neighbouring fields, or a field and the text's edge."""
    parts = re.split(r"\{([^}=]+)[^}]*\}", pattern)
    gaps = [re.findall(r"\w+", re.sub(r"\ban\b", "a", gap.lower())) for gap in parts[::2]]
    return dict(zip(pairwise(["^", *parts[1::2], "$"]), gaps, strict=True))


def as_pattern(record):
    return "".join(f"{{{s['field']}}}" if s["field"] else s["text"] for s in record["segments"])


def calls_it_a_restaurant(record):
    is_other = record["table"].get("eatType") in ("pub", "coffee shop")
    return is_other and "restaurant" in record["output"].lower()


def measure(model, outputs, completed):
    templates = {template["id"]: template for template in list_templates(model)}
    counts, texts = Counter(), defaultdict(set)
    for record in read_records([outputs]):
        counts["pairs"] += 1
        if "error" in record:
            counts["errors"] += 1
            continue
        table, template = record["table"], templates[record["use_template"]]
        shared = [field for field in template["fields"] if field in table]
        counts["in order"] += [s["field"] for s in record["segments"] if s["field"]] == shared
        names = [table[field] for field in ("name", "near") if field in shared]
        counts["names lost"] += any(record["output"].count(name) < 1 for name in names)
        counts["restaurant"] += calls_it_a_restaurant(record)
        said = words_between(as_pattern(record))
        for neighbours, words in words_between(template["pattern"]).items():
            if set(neighbours) <= {"^", "$", *table}:
                counts["words"] += len(words)
                counts["kept"] += LCSseq.similarity(words, said.get(neighbours, []))
        texts[len(table), str(table)].add(record["output"])
    for record in read_records([completed]):
        counts["incomplete"] += "error" in record or bool(record["omitted"])

    def variety(size):
        return round(mean(len(found) for (n, _), found in texts.items() if n == size), 1)

    yield {
        "pairs": counts["pairs"],
        "errors": counts["errors"],
        "incomplete_with_complete": counts["incomplete"],
        "names_lost": counts["names lost"],
        "said_in_order": round(100 * counts["in order"] / counts["pairs"], 2),
        "wrongly_a_restaurant": round(100 * counts["restaurant"] / counts["pairs"], 2),
        "wording_kept": round(100 * counts["kept"] / counts["words"], 2),
        "different_texts": {"4 fields": variety(4), "8 fields": variety(8)},
    }


if __name__ == "__main__":
    write_records({"make": make, "measure": measure}[sys.argv[1]](*sys.argv[2:]))
