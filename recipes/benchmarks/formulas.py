"""formulas.py MODEL RECORDS: images read a second, through each interface, at beam 5."""

import json
import sys
import time

from measure import converse, stream

from gentool.commands.translate import translate
from gentool.records import read_records

model, path = sys.argv[1:]
records, command = list(read_records([path])), f"translate --model {model}"
figures = {
    "file": stream(command, path, len(records)),
    "pipe": stream(command, path, len(records), piped=True),
}
figures["first_reply_seconds"], figures["reply_seconds"] = converse(command, records[:30])
start = time.perf_counter()
count = sum(1 for _ in translate(records, model))
figures["python"] = {"per_second": round(count / (time.perf_counter() - start))}
print(json.dumps(figures))
