"""A command's parameter that is annotated with a group stands for all of that group's options."""

import inspect
from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from typing import Any

Command = Callable[..., None]


class Group:
    """A dataclass whose fields are options."""


def expand_groups(command: Command, *unnamed: type[Any]) -> Command:
    """The command as Typer reads it: its own options, then each group's."""
    own = inspect.signature(command).parameters
    named: dict[str, type[Any]] = {
        name: parameter.annotation
        for name, parameter in own.items()
        if Group in getattr(parameter.annotation, "__mro__", ())
    }

    @wraps(command)
    def expanded(**options: Any) -> None:
        def build(group: type[Any]) -> Group:
            return group(**{field.name: options[field.name] for field in fields(group)})

        for group in unnamed:
            build(group)
        command(**{name: build(named[name]) if name in named else options[name] for name in own})

    parameters = [each.replace(kind=each.KEYWORD_ONLY) for each in own.values()]
    parameters = [parameter for parameter in parameters if parameter.name not in named]
    for group in (*reversed(named.values()), *unnamed):
        parameters += inspect.signature(group).parameters.values()
    vars(expanded)["__signature__"] = inspect.Signature(parameters)
    expanded.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return expanded
