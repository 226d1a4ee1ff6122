"""The Python API: a module per command, each a plain function over an iterable of records."""
