"""The encoding that the user names, and what is said of a file that is not in it."""

import codecs
from typing import NamedTuple

from gentool.records.errors import GentoolError


class Charset(NamedTuple):
    name: str = "utf-8"
    option: str | None = "--encoding"
    """What the user names it with. With None, the file has to be UTF-8."""

    def checked(self) -> str:
        """The codec's own name."""
        try:
            "".encode(self.name)
        except (LookupError, ValueError):
            raise GentoolError(f"no encoding is called {self.name!r}; try cp1252") from None
        return codecs.lookup(self.name).name

    @property
    def objection(self) -> str:
        remedy = f"give the file's {self.option}, such as cp1252 or utf-16"
        return f"not {self.checked()} text; {remedy if self.option else 'save the file as UTF-8'}"
