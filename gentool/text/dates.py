"""Dates in the orders that English writes them."""

import re

MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
_MONTH = rf"(?P<month>{'|'.join(MONTHS)})"
_DATES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?P<year>\d{4})-(?P<month>0[1-9]|1[0-2])-(?P<day>[0-3]\d)",
        rf"(?P<day>\d\d?) {_MONTH} (?P<year>\d{{4}})",
        rf"{_MONTH} (?P<day>\d\d?) ?,? (?P<year>\d{{4}})",
    )
]


def reorder_date(value: str) -> dict[str, str]:
    """The date with its day first and with its month first; nothing if it is no date."""
    for pattern in _DATES:
        if date := pattern.fullmatch(value):
            day, month, year = int(date["day"]), date["month"], date["year"]
            month = MONTHS[int(month) - 1] if month.isdigit() else month
            return {"day first": f"{day} {month} {year}", "month first": f"{month} {day}, {year}"}
    return {}
