"""retarget.py TOKENS < records: each with the tokens that published results are scored against."""

import sys

from gentool.corpora.lines import read_lines
from gentool.records import read_records, write_records

tokens = dict(line.strip().split("\t") for line in read_lines(sys.argv[1], "utf-8"))
write_records(record | {"target": tokens[record["id"]]} for record in read_records())
