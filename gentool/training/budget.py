"""How long to train."""

from collections.abc import Callable
from dataclasses import dataclass

from gentool.records.errors import GentoolError


@dataclass(frozen=True)
class Budget:
    """At most one of the three. With none, the model chooses."""

    steps: int | None = None
    epochs: float | None = None
    minutes: float | None = None

    def __post_init__(self) -> None:
        given = [limit for limit in (self.steps, self.epochs, self.minutes) if limit is not None]
        if len(given) > 1:
            raise GentoolError("give only one of --steps, --epochs and --minutes")
        if given and given[0] <= 0:
            raise GentoolError("the budget for training is not positive; give more than 0")

    def to_steps(self, *, epoch: int, default: int, step_seconds: Callable[[], float]) -> int:
        """The number of steps, where `epoch` batches make one pass over the data."""
        from gentool.training.run import current_run  # the command line starts without it

        run = current_run()
        if self.epochs:
            return max(1, round(self.epochs * epoch / run.accumulate))
        if self.minutes:
            seconds = run.remembered(step_seconds) * run.accumulate / run.ranks.count
            return max(1, round(60 * self.minutes / seconds))
        return self.steps or default
