"""What `--init` shares between `train seq2seq` and `train lm`."""

from collections.abc import Mapping
from typing import Any

from gentool.commands.training import Job
from gentool.pretrained.hub import Checkpoint
from gentool.pretrained.tuning import Tuning
from gentool.records import GentoolError

TUNABLE = {"batch_tokens", "learning_rate", "dropout"}


def keep_shape(given: Mapping[str, Any]) -> None:
    if fixed := sorted(given.keys() - TUNABLE):
        raise GentoolError(
            f"--init keeps its model's shape; leave out --{fixed[0].replace('_', '-')}"
        )


def identity(checkpoint: Checkpoint, kind: str) -> str:
    """Names the weights that a run starts from, once they are known to suit its kind."""
    if (own := "seq2seq" if checkpoint.has_encoder else "lm") != kind:
        raise GentoolError(f"{checkpoint.name}: fine-tune this model with `gentool train {own}`")
    return checkpoint.fingerprint


def tuning(checkpoint: Checkpoint, job: Job[Any], given: Mapping[str, Any]) -> Tuning:
    return Tuning(checkpoint, job.budget, job.seed, job.folder, **given)
