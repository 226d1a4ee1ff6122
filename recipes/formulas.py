"""formulas.py < records: each one's target on a line, as `preprocess --from latex` reads them."""

from gentool.records import read_records

for record in read_records():
    print(record["target"])
