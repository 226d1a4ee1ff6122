"""One HTML page that shows records.

Python decides what there is to show: each of `views` turns records into cards, which are plain
data. The script of the same name in `assets` draws a card when it scrolls into sight.
"""

MAX_RECORDS = 50_000
"""On a page, unless the user asks for more."""
