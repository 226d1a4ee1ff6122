"""`info`: what a model is, and what its templates are."""

from collections.abc import Iterator
from pathlib import Path

from gentool.records import Record, map_records
from gentool.storage import open_model
from gentool.templates.catalogue import own_templates


def info(model: Path | str | None = None) -> Record:
    """The model's kind, fields, size and training record."""
    folder = open_model(model, None)
    size = sum(file.stat().st_size for file in folder.path.rglob("*") if file.is_file())
    config = {key: value for key, value in folder.config.items() if key != "files"}
    return config | {"path": str(folder.path), "bytes": size}


def list_templates(model: Path | str | None = None) -> Iterator[Record]:
    return map_records(own_templates(open_model(model, "hsmm")), lambda record: record)
