"""A record for each reference, with that text as its output."""

import sys

from gentool.records import read_records, targets_of, write_records

if __name__ == "__main__":
    write_records(
        {"table": record["table"], "output": text}
        for record in read_records(sys.argv[1:])
        for text in targets_of(record)
    )
