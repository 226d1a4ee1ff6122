"""split.py train|valid < records: a twentieth of the formulas, in every hand, is for validation."""

import sys
import zlib

from gentool.records import has_failed, read_records, write_records


def part(formula: str) -> str:
    return "train" if zlib.crc32(formula.encode()) % 20 else "valid"


records = (record for record in read_records() if not has_failed(record))
write_records(record for record in records if part(record["target"]) == sys.argv[1])
