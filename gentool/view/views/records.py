"""Any other record, key by key: scores, a model's description, inputs, and records that failed."""

from gentool.records import Record, has_failed
from gentool.view.cards import Card, Figure, View, count_tags, figure, flatten, numbers, tags


def _card(record: Record) -> Card:
    failed, scores = has_failed(record), numbers(record)
    shown = {"id", *scores, *(["error"] if failed else [])}
    return {
        "error": record["error"] if failed else None,
        "numbers": list(scores.items()),
        "keys": list(flatten({key: record[key] for key in record if key not in shown})),
        "tags": tags({"failed": failed}),
    }


def _figures(cards: list[Card]) -> list[Figure]:
    failed = count_tags(cards)["failed"]
    return [figure(len(cards), "record"), *([figure(failed, "failed", "failed")] if failed else [])]


RECORDS = View("records", "Records", _card, _figures)
