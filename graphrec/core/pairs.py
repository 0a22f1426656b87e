"""Reads `KEY=VALUE` texts, as the command line and the HTTP API take them."""

from collections.abc import Iterable, Iterator

from graphrec.errors import UsageError


def key_values(pairs: Iterable[str] | None, option: str) -> Iterator[tuple[str, str]]:
    """Each key and value, without the spaces around them. `option` is what the user calls them."""
    for pair in pairs or ():
        key, equals, value = map(str.strip, pair.partition("="))
        if not (key and equals):
            raise UsageError(f"{option} takes KEY=VALUE, but got {pair!r}.")
        yield key, value
