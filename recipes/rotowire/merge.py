"""Several summaries, a line each, as one."""

from gentool.records import read_records, write_records

if __name__ == "__main__":
    write_records([{key: value for each in read_records(["-"]) for key, value in each.items()}])
