"""Putting a finished model in place, without ever replacing someone's files."""

import stat
from collections.abc import Iterator
from pathlib import Path

from gentool.records import GentoolError
from gentool.records.files import Source
from gentool.storage.folder import CONFIG, METRICS, RUN, read_config
from gentool.storage.workspace import Workspace, remove


def model_destination(out: Source) -> Path:
    """Where `out` leads, if a model may be put there."""
    final = Path(out).resolve()
    if Path.cwd().is_relative_to(final):
        raise GentoolError(f"{out}: the working directory is in it; give --out a new folder")
    _refuse_foreign_files(final, "give --out a new folder")
    return final


def publish_model(model: Path, workspace: Workspace) -> None:
    """A folder cannot be renamed onto a full one, so an old model first steps aside."""
    final, old = workspace.final, workspace.path / "old"
    _share_with_group(model)
    _refuse_foreign_files(final, f"the new model is in {model}, so move it by hand")
    if final.exists():
        remove(old)
        final.rename(old)
    try:
        model.rename(final)
    finally:
        if old.exists() and not final.exists():
            old.rename(final)


def _refuse_foreign_files(folder: Path, advice: str) -> None:
    if folder.exists() and (foreign := next(_foreign_files(folder), None)):
        raise GentoolError(f"{foreign} is not part of a gentool model and would be lost; {advice}")


def _foreign_files(folder: Path) -> Iterator[Path]:
    if not folder.is_dir():
        yield folder
        return
    try:
        own = {CONFIG, METRICS, RUN, *read_config(folder)["files"]}
    except GentoolError:
        own = set()
    for entry in sorted(folder.iterdir()):
        if own and (entry / CONFIG).is_file() and not entry.is_symlink():
            yield from _foreign_files(entry)
        elif entry.name not in own or entry.is_dir():
            yield entry


def _share_with_group(folder: Path) -> None:
    for path in (folder, *folder.rglob("*")):
        access = stat.S_IRGRP | (stat.S_IXGRP if path.is_dir() else 0)
        path.chmod(path.stat().st_mode | access)
