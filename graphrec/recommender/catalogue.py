"""The items of one snapshot, indexed by the properties that rules name. It imports nothing heavy."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, TypeVar

from graphrec.core.columns import Column
from graphrec.core.ids import Id
from graphrec.core.item_rules import Columns, ItemRules
from graphrec.core.metadata import ItemRecord, Metadata
from graphrec.errors import UsageError, did_you_mean
from graphrec.recommender.view import GraphView
from graphrec.recommender.visibility import listable_mask

if TYPE_CHECKING:
    from graphrec.core.arrays import Bools
    from graphrec.core.snapshot import Snapshot

_Index = TypeVar("_Index")


class Catalogue:
    """Unless it is `exact`, it may lag behind a database, so check the few items that it leads to."""

    def __init__(self, graph: GraphView, snapshot: "Snapshot", rules: ItemRules, exact: bool = False) -> None:
        self._graph, self._snapshot, self._rules, self._exact = graph, snapshot, rules, exact
        self.columns: Columns = {
            key: self._indexed(f"property {key}", partial(self._read, key)) for key in rules.keys
        }
        """The properties that the rules name, by position. One that no item has is an error."""
        for condition in rules.conditions:
            condition.check(self.columns[condition.key])

    @cached_property
    def listable(self) -> "Bools":
        """The items that exist and are not hidden."""
        return self._indexed("listable", partial(listable_mask, self._graph, self._snapshot))

    def columns_of(self, items: Sequence[ItemRecord]) -> Columns:
        """The same properties of some items, as they have just been read."""
        return self._rules.columns(items, self._graph.tag_properties)

    def _indexed(self, name: str, build: Callable[[], _Index]) -> _Index:
        return build() if self._exact else self._graph.indexed(self._snapshot.items, name, build)

    def _read(self, key: str) -> Column:
        ids, values = read_property(self._graph.metadata, key)
        placed: list[object] = [None] * (len(self._snapshot.items) + 1)  # The last takes all unknown ids.
        for position, value in zip(self._snapshot.items.find(ids).tolist(), values, strict=True):
            placed[position] = value
        return Column(placed[:-1], key in self._graph.tag_properties)


def read_property(metadata: Metadata, key: str) -> tuple[list[Id], list[object]]:
    """The items that have a property, and its values. It is an error if there is none."""
    known = metadata.item_properties()
    ids, values = metadata.item_values(key) if key in known else ([], [])
    if not ids:
        raise UsageError(
            f"No item has the property {key!r:.100}.{did_you_mean(key, set(known) - {key})} "
            "To use nodes that items are linked to, map them under [[tags]] in graphrec.toml."
        )
    return ids, values
