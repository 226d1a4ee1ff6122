"""Small commands that turn tables into text. `gentool.commands` is the Python API."""

__version__ = "0.3.0"
