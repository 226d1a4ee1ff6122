"""Thomson and Reiter's generated summaries as records, with the NUMBER errors that people marked.

Arguments: the test games as records, games.csv and gsml.csv.
"""

import sys
from collections.abc import Iterator
from itertools import accumulate

from gentool.corpora.delimited import open_sheet
from gentool.records import Record, read_records, write_records

TUNING_TEXTS = 20  # the first ones served to choose the reader's settings


def read_rows(path: str) -> list[Record]:
    sheet = open_sheet(path, "utf-8")
    return list(sheet.records(lambda row: dict(zip(sheet.header, row, strict=True))))


def marked_texts(games: list[Record], texts: list[Record], marks: list[Record]) -> Iterator[Record]:
    for number, text in enumerate(texts):
        words = text["GENERATED_TEXT"].split()
        starts = [0, *accumulate(len(word) + 1 for word in words)]
        yield {
            "id": text["TEXT_ID"],
            "table": games[int(text["LINE_ID_FROM_TEST_SET"])]["table"],
            "output": " ".join(words),
            "tuning": number < TUNING_TEXTS,
            "marked": [  # the file counts tokens from 1, and includes the last
                [starts[int(mark["DOC_TOKEN_START"]) - 1], starts[int(mark["DOC_TOKEN_END"])] - 1]
                for mark in marks
                if mark["TEXT_ID"] == f"{text['TEXT_ID']}.txt" and mark["TYPE"] == "NUMBER"
            ],
        }


if __name__ == "__main__":
    write_records(marked_texts(list(read_records(sys.argv[1:2])), *map(read_rows, sys.argv[2:4])))
