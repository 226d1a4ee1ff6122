"""What every `train` command shares: the lock, resuming, ranks, publishing and --tee."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Generic, TypedDict, TypeVar, Unpack

from gentool import __version__
from gentool.records import STOP, GentoolError, OnError, Record, notify
from gentool.records.examples import Examples
from gentool.records.files import STDIN, is_regular_file
from gentool.records.reading import Reader
from gentool.storage.training import TrainingFolder, open_training
from gentool.training.budget import Budget
from gentool.training.ranks import Ranks, join_ranks, rank_count
from gentool.training.run import CHECKPOINT_SECONDS, Run

T = TypeVar("T")


class Options(TypedDict, total=False):
    """The keywords that every kind takes. They are the command line's, with its defaults."""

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
    """Publish as `out` the model that `learn` saves, and give back the records that were read.

    `read` makes an example of a record. `learn` is called on every rank, and again to resume, so
    it must be deterministic under the seed. It gives the closing line for stderr.
    """
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"train {kind} takes no {', '.join(sorted(unknown))}")
    budget, seed = options.get("budget") or Budget(), options.get("seed", 0)
    on_error, valid_records = options.get("on_error", STOP), options.get("valid")
    accumulate = options.get("accumulate") or rank_count()
    _refuse_for_ranks([records, valid_records], accumulate)

    with join_ranks() as ranks, _folder(out, ranks) as folder:
        spool = folder.workspace.path.parent
        train = Examples(records, read, on_error, spool)
        valid = None if valid_records is None else Examples(valid_records, read, on_error, spool)
        if not train.records:
            raise GentoolError(
                "there are no records to train on; check the command that feeds this one"
            )
        given = {
            "kind": kind,
            "gentool": __version__,
            "data": train.fingerprint,
            "valid": valid.fingerprint if valid else None,
            "seed": seed,
            "accumulate": accumulate,
        }
        identity = json.loads(json.dumps(given | asdict(budget) | dict(settings), default=repr))
        if identity != ranks.share(lambda: identity):
            raise GentoolError(f"rank {ranks.rank} has other data or settings than the first")

        restart = options.get("restart", False)
        if ranks.share(lambda: not restart and folder.is_finished(identity)):
            summary = "already trained on this data with these settings; --restart trains again"
        else:
            folder.begin(identity, restart)
            seconds = options.get("checkpoint_seconds", CHECKPOINT_SECONDS)
            run = Run(None if ranks.rank else folder.workspace, ranks, accumulate, seconds)
            with run.in_progress():
                summary = learn(Job(train, valid, budget, seed, folder.model, folder.scratch))
            folder.publish()
        notify(f"{out}: {summary}")
    return iter(()) if ranks.rank else train.annotated()


def _refuse_for_ranks(inputs: list[Iterable[Record] | None], accumulate: int) -> None:
    if accumulate % rank_count():
        raise GentoolError(f"{rank_count()} ranks share a step; make --accumulate a multiple")
    sources = [source for each in inputs if isinstance(each, Reader) for source in each.sources]
    if rank_count() > 1 and any(str(s) == STDIN or not is_regular_file(s) for s in sources):
        raise GentoolError("the ranks would split stdin or a pipe between them; name a file")


@contextmanager
def _folder(out: Path | str, ranks: Ranks) -> Iterator[TrainingFolder]:
    """The first rank alone touches `out`. What the others write is thrown away."""
    if ranks.rank == 0:
        with open_training(out) as folder:
            yield folder
    else:
        with TemporaryDirectory() as spare, open_training(Path(spare, "model")) as folder:
            yield folder
