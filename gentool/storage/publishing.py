"""Putting a finished model in place, without ever replacing someone's files."""

import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gentool.records import GentoolError
from gentool.records.files import Source
from gentool.storage.folder import CONFIG, UNFINISHED, read_config


@contextmanager
def publishing(out: Source) -> Iterator[Path]:
    """Yield an empty `OUT.partial` to work in, and rename it to `OUT` if the work succeeds."""
    final = Path(out).resolve()
    if Path.cwd().is_relative_to(final):
        raise GentoolError(f"{out}: the working directory is in it; give --out a new folder")
    partial = final.with_name(f"{final.name}.partial")
    _refuse_foreign_files(final, "give --out a new folder")
    if not (partial / UNFINISHED).exists():
        _refuse_foreign_files(partial, "training works there, so move it or give another --out")

    if partial.exists():
        shutil.rmtree(partial)
    partial.mkdir(parents=True)
    (partial / UNFINISHED).touch()
    try:
        yield partial
    except BaseException:
        shutil.rmtree(partial, ignore_errors=True)
        raise
    (partial / UNFINISHED).unlink()
    _share_with_group(partial)
    _refuse_foreign_files(final, f"the new model is in {partial}, so move it by hand")
    _replace(final, partial)


def _refuse_foreign_files(folder: Path, advice: str) -> None:
    if folder.exists() and (foreign := next(_foreign_files(folder), None)):
        raise GentoolError(f"{foreign} is not part of a gentool model and would be lost; {advice}")


def _foreign_files(folder: Path) -> Iterator[Path]:
    if not folder.is_dir():
        yield folder
        return
    try:
        own = {CONFIG, *read_config(folder)["files"]}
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


def _replace(final: Path, partial: Path) -> None:
    """A folder cannot be renamed onto a full one, so the old model first steps aside."""
    if not final.exists():
        partial.rename(final)
        return
    old = Path(tempfile.mkdtemp(prefix=f"{final.name}.old-", dir=final.parent))
    final.rename(old)
    try:
        partial.rename(final)
    except BaseException:
        old.rename(final)
        raise
    shutil.rmtree(old)
