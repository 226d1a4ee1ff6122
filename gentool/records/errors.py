"""The errors that reach a user as one line, with no traceback."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


class GentoolError(Exception):
    """A fault that the user can mend. The message says what is wrong, then what to do."""


class RecordError(GentoolError):
    """A fault in one record: the run can go on without it."""


def is_out_of_memory(error: BaseException) -> bool:
    """Python's own error, or torch's for a GPU or a CPU."""
    signs = ("out of memory", "can't allocate memory")
    return isinstance(error, MemoryError) or (
        isinstance(error, RuntimeError) and any(sign in str(error) for sign in signs)
    )


def attempt(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T | RecordError:
    """The function's result, or the RecordError that it raised."""
    try:
        return function(*args, **kwargs)
    except RecordError as error:
        return error
