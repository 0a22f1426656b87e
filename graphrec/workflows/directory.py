"""The rules at read time, as a graph's names, titles and flags give them now."""

from collections.abc import Iterable, Sequence
from typing import Protocol

import numpy as np

from graphrec.core.arrays import Bools
from graphrec.core.filters import Filters
from graphrec.core.ids import Id, IdIndex
from graphrec.core.snapshot import Snapshot
from graphrec.errors import UsageError, did_you_mean
from graphrec.explanation.parts import Names


class Directory(Protocol):
    """Names, titles and flags as they are now. Results are keyed by the id's text, and lack unknown ids."""

    def people(self, ids: Iterable[object]) -> dict[str, tuple[str | None, bool]]:
        """Each person's name, and whether they are private."""

    def items(self, ids: Iterable[object], filters: Filters) -> dict[str, tuple[str | None, str | None]]:
        """Each item's title, and `hidden` or `filtered` if it may not be listed."""

    def private(self) -> list[Id]: ...

    def hidden(self) -> list[Id]: ...

    def passing(self, filters: Filters) -> list[Id]:
        """The items that pass the filters and are not hidden."""

    def properties(self) -> list[str]:
        """The properties that a filter may name."""


def names_of(directory: Directory, users: Sequence[Id], items: Sequence[Id]) -> Names:
    """The names and titles of these ids. Pass only people who may be named."""
    people, things = directory.people(users), directory.items(items, {}) if items else {}
    return Names(
        {key: people[str(key)][0] for key in users if str(key) in people},
        {key: things[str(key)][0] for key in items if str(key) in things},
    )


def private_people(snapshot: Snapshot, directory: Directory) -> Bools:
    """Who is private now, and who was when the snapshot was read and has since been deleted."""
    private = snapshot.users.mask(directory.private())
    if len(doubtful := np.flatnonzero(snapshot.private & ~private)):
        private[doubtful] = True
        found = directory.people(snapshot.users.ids[doubtful])
        private &= ~snapshot.users.mask(key for key, (_, still) in found.items() if not still)
    return private


def listable_items(items: IdIndex, directory: Directory, exclude: Sequence[Id], filters: Filters) -> Bools:
    """The items that are not hidden, excluded or filtered out."""
    if not filters:
        return ~items.mask([*directory.hidden(), *exclude])
    if not (passing := directory.passing(filters)):
        check_properties(directory, filters)
    return items.mask(passing) & ~items.mask(exclude)


def check_properties(directory: Directory, filters: Filters) -> None:
    """Refuse a filter on a property that nothing has."""
    known = directory.properties()
    for key in filters:
        if key not in known:
            advice = did_you_mean(key, known) or " For any other condition, `score` takes --items-query."
            raise UsageError(f"No item has the property {key!r} to filter on.{advice}")
