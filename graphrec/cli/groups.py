"""Lets a command take several options as one parameter.

A group is a function or a class whose parameters are Typer options. A command names it as
`Annotated[Result, Group(function)]`, and receives what it returns.
"""

import functools
import inspect
from collections.abc import Callable, Sequence
from typing import Any


class Group:
    """`options` stand in for the parameters of a `gather` that knows nothing of Typer."""

    def __init__(self, gather: Callable[..., object], options: Sequence[inspect.Parameter] = ()) -> None:
        self.gather = gather
        self.options = options or list(inspect.signature(gather).parameters.values())


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """The command as Typer is to see it, with each group's options in the group's place."""
    groups: dict[str, Group] = {}
    options: list[inspect.Parameter] = []
    for name, parameter in inspect.signature(command).parameters.items():
        match getattr(parameter.annotation, "__metadata__", ()):
            case [Group() as group]:
                groups[name] = group
                options += group.options
            case _:
                options.append(parameter)

    @functools.wraps(command)
    def run(**given: Any) -> None:
        gathered = {
            name: group.gather(**{option.name: given.pop(option.name) for option in group.options})
            for name, group in groups.items()
        }
        command(**given, **gathered)

    run.__signature__ = inspect.Signature([each.replace(kind=each.KEYWORD_ONLY) for each in options])  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in options}
    return run
