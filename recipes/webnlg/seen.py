"""Keep the records on stdin whose category is in the named training file."""

import sys

from gentool.records import read_records, write_records

seen = {record["category"] for record in read_records(sys.argv[1:])}
write_records(record for record in read_records(["-"]) if record["category"] in seen)
