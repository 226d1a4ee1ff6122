"""A model folder: its settings, and the curves of each stage of its training."""

from collections import defaultdict
from pathlib import Path

from pydantic import ValidationError

from gentool.records import Record, RecordError, map_records, read_records
from gentool.storage.folder import CONFIG, METRICS, read_config
from gentool.view.cards import Card, Figure, Shape, View, figure, flatten, tags


class Entry(Shape):
    stage: int
    task: str
    step: int
    loss: float | None = None
    valid_loss: float | None = None
    learning_rate: float | None = None
    seconds: float | None = None


def model_card(folder: Path) -> Card:
    """While a model trains, or after it was stopped, there is a log and no model yet."""
    logs = (place / METRICS for place in (folder, Path(f"{folder}.partial")))
    log = next((log for log in logs if log.is_file()), None)
    unfinished = log is not None and not (folder / CONFIG).is_file()
    config = {} if unfinished else read_config(folder)
    stages = defaultdict(list)
    for entry in map_records(read_records([log]), _entry) if log else ():
        stages[entry.stage, entry.task].append(entry)
    return {
        "id": str(folder),
        "kind": config.get("kind"),
        "stages": [_stage(task, entries) for (_, task), entries in stages.items()],
        "keys": list(flatten({key: config[key] for key in config if key != "files"})),
        "tags": tags({"unfinished": unfinished}),
    }


def _entry(record: Record) -> Entry:
    try:
        return Entry.model_validate(record)
    except ValidationError:
        raise RecordError("not a line of a training log; remove it") from None


def _stage(task: str, entries: list[Entry]) -> Card:
    return {
        "task": task,
        "train": [(e.step, e.loss, e.learning_rate) for e in entries if e.loss is not None],
        "valid": [(e.step, e.valid_loss) for e in entries if e.valid_loss is not None],
        "seconds": entries[-1].seconds,
    }


def _figures(cards: list[Card]) -> list[Figure]:
    stages = sum(len(card["stages"]) for card in cards)
    return [figure(len(cards), "model"), figure(stages, "stage")]


TRAINING = View("training", "Training", model_card, _figures)
