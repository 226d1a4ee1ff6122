"""What every `train` command shares."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Generic, TypedDict, TypeVar, Unpack

from gentool.records import STOP, GentoolError, OnError, Record, notify
from gentool.records.examples import Examples
from gentool.storage import publishing
from gentool.training.budget import Budget

T = TypeVar("T")


class Options(TypedDict, total=False):
    valid: Iterable[Record] | None
    budget: Budget | None
    seed: int
    on_error: OnError
    restart: bool
    accumulate: int | None
    checkpoint_seconds: float


@dataclass(frozen=True)
class Job(Generic[T]):
    """What a kind learns from, and where it writes. The examples stream, as often as asked."""

    train: Iterable[T]
    valid: Iterable[T] | None
    budget: Budget
    seed: int
    folder: Path
    scratch: Path


def run_training(
    kind: str,
    records: Iterable[Record],
    out: Path | str,
    read: Callable[[Record], T],
    learn: Callable[[Job[T]], str],
    settings: Mapping[str, Any],
    **options: Unpack[Options],
) -> Iterator[Record]:
    on_error, valid = options.get("on_error", STOP), options.get("valid")
    with publishing(out) as folder, TemporaryDirectory(dir=folder.parent) as scratch:
        train = Examples(records, read, on_error, folder.parent)
        held = None if valid is None else Examples(valid, read, on_error, folder.parent)
        if not train.records:
            raise GentoolError(
                "there are no records to train on; check the command that feeds this one"
            )
        budget, seed = options.get("budget") or Budget(), options.get("seed", 0)
        summary = learn(Job(train, held, budget, seed, folder, Path(scratch)))
    notify(f"{out}: {summary}")
    return train.annotated()
