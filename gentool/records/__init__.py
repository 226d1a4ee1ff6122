"""The streaming layer that every command shares: reading, batching, errors and writing."""

from gentool.records.cores import available_cores
from gentool.records.errors import GentoolError, RecordError, attempt
from gentool.records.failures import STOP, OnError
from gentool.records.keys import has_failed, targets_of, text_of, verbatim, with_table
from gentool.records.mapping import in_parts, map_batches, map_each, map_records
from gentool.records.messages import counted, did_you_mean, notify, progress, some
from gentool.records.reading import read_records
from gentool.records.record import Record
from gentool.records.seeds import content_seed
from gentool.records.table import Cell, Table, field_key, parse_table
from gentool.records.writing import Format, write_records

__all__ = [
    "STOP",
    "Cell",
    "Format",
    "GentoolError",
    "OnError",
    "Record",
    "RecordError",
    "Table",
    "attempt",
    "available_cores",
    "content_seed",
    "counted",
    "did_you_mean",
    "field_key",
    "has_failed",
    "in_parts",
    "map_batches",
    "map_each",
    "map_records",
    "notify",
    "parse_table",
    "progress",
    "read_records",
    "some",
    "targets_of",
    "text_of",
    "verbatim",
    "with_table",
    "write_records",
]
