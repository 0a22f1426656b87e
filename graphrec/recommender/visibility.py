"""Decides who and what may be shown. Every answer, stored or computed, passes these rules.

It imports nothing heavy.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from graphrec.core.flags import is_set
from graphrec.core.ids import Id
from graphrec.core.item_rules import Columns, ItemRules
from graphrec.core.metadata import ItemGroup, ItemRecord, UserRecord
from graphrec.recommender.view import GraphView

if TYPE_CHECKING:
    from graphrec.core.arrays import Bools
    from graphrec.core.snapshot import Snapshot


def is_withdrawn(user: UserRecord) -> bool:
    """Whether someone is private or banned, and so gives nothing to anyone else."""
    return is_set(user.private) or is_set(user.banned)


def nameable(graph: GraphView, users: Iterable[UserRecord]) -> Iterator[UserRecord]:
    """Those who may be named to others. Blocks are the business of the one who asks."""
    if graph.settings.schema.users.show_names:
        yield from (user for user in users if not is_withdrawn(user))


def nameable_mask(graph: GraphView, snapshot: "Snapshot", withdrawn: Iterable[Id]) -> "Bools":
    """The same for everyone in a snapshot, given who has `withdrawn` since it was read."""
    return ~(snapshot.silent | snapshot.users.mask(withdrawn)) & graph.settings.schema.users.show_names


def is_hidden(item: ItemRecord | ItemGroup) -> bool:
    return is_set(item.hidden)


def listable(items: Sequence[ItemRecord], rules: ItemRules, columns: Columns) -> list[bool]:
    """Whether each item is not hidden, and passes the filters. `columns` are the items' own."""
    shown = [not is_hidden(item) for item in items]
    if rules.filters:
        shown = rules.passing(columns, np.array(shown, bool)).tolist()
    return shown


def listable_mask(graph: GraphView, snapshot: "Snapshot") -> "Bools":
    """Which items of a snapshot still exist, and are not hidden."""
    if (hidden := graph.hidden_items(snapshot)) is not None:
        return ~hidden
    groups = graph.metadata.catalogue()
    return snapshot.items.mask(key for group in groups if not is_hidden(group) for key in group.ids)
