"""`view`: one HTML page that shows any command's records."""

from collections.abc import Iterable
from pathlib import Path

from gentool.records import STOP, GentoolError, OnError, Record, map_each, notify
from gentool.view import MAX_RECORDS
from gentool.view.page import render_page
from gentool.view.report import Report
from gentool.view.views.training import TRAINING, model_card


def view(
    records: Iterable[Record] = (),
    *,
    models: Iterable[Path | str] = (),
    title: str = "Report",
    limit: int = MAX_RECORDS,
    on_error: OnError = STOP,
) -> str:
    """The page. It shows the first `limit` records, and the training of each of `models`."""
    report = Report(limit)
    for record in map_each(records, lambda record: record, on_error=on_error):
        report.add(record)
    tabs, notices = report.tabs(), report.notices()
    # An earlier stage of the pipe may be training a model, so folders are read last.
    if folders := [model_card(Path(model)) for model in models]:
        tabs.append(TRAINING.tab(folders))
    for notice in notices:
        notify(notice)
    if not tabs:
        raise GentoolError("there are no records to show; see the command that feeds this one")
    return render_page(title, tabs, notices)
