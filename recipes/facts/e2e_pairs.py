"""A file of the cleaned E2E data as records, one for each text, with its corrected table.

Each true pair, where the corrections left the table alone, is followed by a copy in which one
value of the table is `changed`.
"""

import random
import sys
from collections.abc import Iterator

from gentool.corpora.delimited import open_sheet
from gentool.corpora.e2e import parse_mr
from gentool.records import Record, write_records

# The challenge's own slot error script takes each pair to mean the same.
SYNONYMS = {
    "priceRange": {"less than £20": "cheap", "£20-25": "moderate", "more than £30": "high"},
    "customer rating": {"1 out of 5": "low", "3 out of 5": "average", "5 out of 5": "high"},
}


def meaning(field: str, value: str) -> str:
    spelling = value.lower().replace(" - ", "-")
    return SYNONYMS.get(field, {}).get(spelling, spelling)


def read_pairs(path: str) -> list[Record]:
    sheet = open_sheet(path, "utf-8")
    mr, ref, original = map(sheet.column, ("mr", "ref", "orig_mr"))

    def convert(row: list[str]) -> Record:
        table = parse_mr(row[mr]) if row[mr] else {}
        return {"table": table, "output": row[ref], "true": table == parse_mr(row[original])}

    return list(sheet.records(convert))


def with_changes(pairs: list[Record]) -> Iterator[Record]:
    values: dict[str, set[str]] = {}
    for pair in pairs:
        for field, value in pair["table"].items() if pair["true"] else ():
            values.setdefault(field, set()).add(value)

    draw = random.Random(0)
    for pair in pairs:
        yield pair
        if pair["true"]:
            changes = {
                field: sorted(v for v in values[field] if meaning(field, v) != meaning(field, old))
                for field, old in pair["table"].items()
            }
            field = draw.choice([field for field in changes if changes[field]])
            table = pair["table"] | {field: draw.choice(changes[field])}
            yield {"table": table, "output": pair["output"], "changed": field}


if __name__ == "__main__":
    write_records(with_changes(read_pairs(sys.argv[1])))
