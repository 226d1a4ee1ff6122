"""`NAME.partial`: the folder in which one job at a time makes `NAME`."""

import errno
import fcntl
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from gentool.records import GentoolError
from gentool.storage.folder import UNFINISHED


@dataclass(frozen=True)
class Workspace:
    final: Path
    path: Path

    def clear(self) -> None:
        for entry in self.path.iterdir():
            if entry.name != UNFINISHED:
                remove(entry)

    def remove(self) -> None:
        """The mark goes last, so that a job killed here leaves nothing that looks foreign."""
        self.clear()
        (self.path / UNFINISHED).unlink()

    def read(self, name: str) -> bytes | None:
        return (self.path / name).read_bytes() if (self.path / name).exists() else None

    def write(self, name: str, content: bytes) -> None:
        """Whatever happens, the file has either its old content or all of the new."""
        draft = self.path / f"{name}.new"
        try:
            with draft.open("wb") as file:
                file.write(content)
                sync(file)
            draft.replace(self.path / name)
        finally:
            draft.unlink(missing_ok=True)

    def read_json(self, name: str) -> Any:
        return json.loads(self.read(name) or "null")

    def write_json(self, name: str, value: Any) -> None:
        self.write(name, json.dumps(value, indent=2).encode() + b"\n")


@contextmanager
def open_workspace(final: Path) -> Iterator[Workspace]:
    """The workspace as the last job left it. Its lock ends with this process, however that ends."""
    path = final.with_name(f"{final.name}.partial")
    mark = path / UNFINISHED
    if not mark.exists() and path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise GentoolError(
            f"{path} is not gentool's and would be lost; work on {final.name} happens there, "
            "so move it or write elsewhere"
        )
    path.mkdir(parents=True, exist_ok=True)
    try:
        with mark.open("ab") as lock:
            if not _acquire(lock, mark):
                raise GentoolError(f"another job is writing {final}; wait for it, or stop it")
            yield Workspace(final, path)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise GentoolError(
            f"{path}: could not save ({error.strerror}); any previous checkpoint is whole, "
            "so make room and run the same line again"
        ) from error
    finally:
        with suppress(OSError):  # only an empty one goes
            path.rmdir()


def _acquire(lock: IO[bytes], mark: Path) -> bool:
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        # A job that has just finished may have removed the file that was opened.
        return os.path.samestat(os.fstat(lock.fileno()), mark.stat())
    except (BlockingIOError, FileNotFoundError):
        return False


def sync(file: IO[Any]) -> None:
    file.flush()
    os.fsync(file.fileno())


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
