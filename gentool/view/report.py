"""Sorting records into the page's tabs, within its limits."""

import json
from collections import defaultdict
from collections.abc import Iterable

from pydantic import ValidationError

from gentool.records import Record, RecordError, counted, has_failed
from gentool.view.cards import Card, View, as_text
from gentool.view.views.answers import ANSWERS
from gentool.view.views.facts import FACTS
from gentool.view.views.outputs import OUTPUTS, TRACES
from gentool.view.views.plans import PLANS
from gentool.view.views.records import RECORDS
from gentool.view.views.segments import SEGMENTS
from gentool.view.views.summaries import SUMMARIES
from gentool.view.views.templates import TEMPLATES

MAX_BYTES = 100 * 2**20

# A record goes to every view of the first rank that shows it at all.
RANKS = ((FACTS, TRACES, SEGMENTS, TEMPLATES, PLANS, SUMMARIES, ANSWERS), (OUTPUTS,), (RECORDS,))


class Report:
    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._cards: dict[View[Record], list[Card]] = defaultdict(list)
        self._misfits: dict[View[Record], list[str]] = defaultdict(list)
        self._shown = self._seen = self._bytes = 0

    def add(self, record: Record) -> None:
        self._seen += 1
        if self._shown == self._limit or self._bytes > MAX_BYTES:
            return
        heading = {
            "number": self._seen,
            "origin": getattr(record, "location", f"record {self._seen}"),
            "id": as_text(record["id"]) if "id" in record else None,
        }
        ranks = RANKS[-1:] if has_failed(record) else RANKS
        cards = next(filter(None, (self._try(views, record, heading) for views in ranks)))
        self._bytes += len(json.dumps(list(cards.values()), ensure_ascii=False))
        if self._bytes <= MAX_BYTES:
            self._shown += 1
            for view, card in cards.items():
                self._cards[view].append(card)

    def _try(
        self, views: Iterable[View[Record]], record: Record, heading: Card
    ) -> dict[View[Record], Card]:
        """Unknown keys pass through commands, so `facts`, say, may be the user's and not ours."""
        cards = {}
        for view in views:
            try:
                if (card := view.card(record)) is not None:
                    cards[view] = heading | card
            except (RecordError, ValidationError) as error:
                self._misfits[view].append(f"{heading['origin']}: {_describe(error)}")
        return cards

    def tabs(self) -> list[Card]:
        used = (view for views in RANKS for view in views if view in self._cards)
        return [view.tab(self._cards[view]) for view in used]

    def notices(self) -> list[str]:
        notices = [
            f"{counted(len(problems), 'record')} could not go under {view.title}; "
            f"the first is {problems[0]}"
            for view, problems in self._misfits.items()
        ]
        if self._shown < self._seen:
            reason = (
                "raise --limit"
                if self._shown == self._limit
                else f"a page holds {MAX_BYTES >> 20} MiB, so split the input"
            )
            notices.append(
                f"the page shows the first {self._shown:,} of {counted(self._seen, 'record')} "
                f"and leaves out {self._seen - self._shown:,}; {reason}"
            )
        return notices


def _describe(error: RecordError | ValidationError) -> str:
    if isinstance(error, RecordError):
        return str(error)
    first = error.errors()[0]
    return f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
