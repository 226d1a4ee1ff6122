"""`DIR.partial`, where a run of training keeps its checkpoints until it publishes `DIR`."""

import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from gentool.records import GentoolError
from gentool.records.files import Source
from gentool.storage.folder import METRICS, RUN, open_model
from gentool.storage.publishing import model_destination, publish_model
from gentool.storage.workspace import Workspace, open_workspace, remove

CHECKPOINT = "stage-{}.safetensors"
CHEAP_SECONDS = 30  # a run that is refused sooner than this is not worth keeping

Identity = dict[str, Any]  # the kind, the data's fingerprints and the settings


class TrainingFolder:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.model, self.scratch = workspace.path / "model", workspace.path / "scratch"

    @property
    def has_progress(self) -> bool:
        return any(self.workspace.path.glob(CHECKPOINT.format("*")))

    def is_finished(self, identity: Identity) -> bool:
        """Whether this very run has been published. If so, Make is told that it is up to date."""
        final = self.workspace.final
        try:
            open_model(final, None)
            if _differing(json.loads((final / RUN).read_bytes()), identity):
                return False
        except (GentoolError, FileNotFoundError, ValueError):
            return False
        with suppress(PermissionError):
            os.utime(final)
        if self.workspace.read_json(RUN) == identity:
            self.workspace.clear()
        return True

    def begin(self, identity: Identity, restart: bool) -> None:
        """Keep the checkpoints of this very run, and refuse to lose another's unless told to."""
        if restart or not self.has_progress:
            self.workspace.clear()
            self.workspace.write_json(RUN, identity)
        elif changes := _changes(self.workspace.read_json(RUN) or {}, identity):
            raise GentoolError(
                f"{self.workspace.path} holds an unfinished run that differs in {changes}; "
                "resume it as it was, or give --restart to discard it"
            )
        for folder in (self.model, self.scratch):
            remove(folder)
            folder.mkdir()
        self.workspace.write(METRICS, b"")  # each checkpoint brings back its own lines

    def publish(self) -> None:
        for name in (RUN, METRICS):
            self.workspace.write(f"{self.model.name}/{name}", self.workspace.read(name) or b"")
        publish_model(self.model, self.workspace)
        self.workspace.clear()


@contextmanager
def open_training(out: Source) -> Iterator[TrainingFolder]:
    with open_workspace(model_destination(out)) as workspace:
        folder, start = TrainingFolder(workspace), time.monotonic()
        is_new = not folder.has_progress
        try:
            yield folder
        except GentoolError:
            if is_new and time.monotonic() - start < CHEAP_SECONDS and not _is_made(folder):
                workspace.clear()
            raise
        finally:
            remove(folder.scratch)
            if not folder.has_progress and not _is_made(folder):
                workspace.remove()


def _is_made(folder: TrainingFolder) -> bool:
    """Whether a whole model is waiting, which could not be put in place."""
    return (folder.model / RUN).exists()


def _changes(before: Identity, now: Identity) -> str:
    if before.get("kind") != now.get("kind"):
        return f"its kind ({before.get('kind')})"
    return ", ".join(_change(key, before.get(key), now.get(key)) for key in _differing(before, now))


def _differing(before: Identity, now: Identity) -> list[str]:
    """The version that began a run is only recorded: any later one goes on with it."""
    return [key for key in before | now if key != "gentool" and before.get(key) != now.get(key)]


def _change(key: str, before: Any, now: Any) -> str:
    if key in ("data", "valid"):
        return "its records" if key == "data" else "its --valid records"
    if isinstance(before, dict) and isinstance(now, dict):
        return _changes(before, now)
    before, now = ("unset" if value is None else value for value in (before, now))
    return f"{key} (then {before}, now {now})"
