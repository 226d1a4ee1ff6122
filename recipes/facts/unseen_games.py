"""The records of the first file, less the games that the other files repeat."""

import sys

from gentool.records import read_records, write_records

if __name__ == "__main__":
    repeated = {record["id"] for record in read_records(sys.argv[2:])}
    write_records(record for record in read_records(sys.argv[1:2]) if record["id"] not in repeated)
