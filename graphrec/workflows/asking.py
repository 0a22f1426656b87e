"""What the questions about a graph have in common. It imports nothing heavy."""

from collections.abc import Iterable

from graphrec.errors import UsageError

LONGEST_LIST = 100_000
COMPUTING = "Computing (a method compiles on first use)"


def id_list(ids: Iterable[str | int]) -> list[str | int]:
    """The ids as a list. One id on its own is not taken for its characters."""
    return [ids] if isinstance(ids, str) or not isinstance(ids, Iterable) else list(ids)


def check_top(top: int | None) -> None:
    if top is not None and not 1 <= top <= LONGEST_LIST:
        raise UsageError(f"--top must be between 1 and {LONGEST_LIST:,}, but is {top}.")
