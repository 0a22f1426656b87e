"""What a recommender reads from a graph. It imports nothing heavy."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar
from weakref import WeakKeyDictionary

from graphrec.core.ids import Id, IdIndex
from graphrec.core.metadata import ItemRecord, Metadata, UserRecord
from graphrec.core.run import Run
from graphrec.recommender.choice import Choice
from graphrec.recommender.query import Query
from graphrec.settings import Settings
from graphrec.store.stored import StoredItem, StoredNeighbour

if TYPE_CHECKING:
    from graphrec.core.arrays import Bools
    from graphrec.core.snapshot import Snapshot
    from graphrec.core.user_batch import UserBatch
    from graphrec.recommender.model import Model

Index = TypeVar("Index")
_indexes: WeakKeyDictionary[IdIndex, dict[str, Any]] = WeakKeyDictionary()


class GraphView(ABC):
    """The defaults are those of a graph that never changes, and that stores no results."""

    settings: Settings

    @property
    @abstractmethod
    def metadata(self) -> Metadata:
        """Names, titles, flags and properties, as they are now."""

    @abstractmethod
    def model(self, choice: Choice, query: Query | None = None) -> "Model":
        """The chosen method, built on enough of the graph to answer `query`, or on all of it."""

    @property
    def tag_properties(self) -> Sequence[str]:
        """The only properties whose text, such as `Crime|Drama`, is several values."""
        return self.settings.schema.items.tags

    def own_edges(self, users: Sequence[Id], snapshot: "Snapshot") -> tuple[list[Id], "UserBatch"]:
        """Those of the users who exist, with ids as the graph types them, and their edges as they are now."""
        positions = snapshot.users.find(users)
        positions = positions[positions >= 0]
        return snapshot.users.ids[positions].tolist(), snapshot.people(positions)

    def listed_items(self, ids: Collection[Id]) -> Mapping[str, ItemRecord]:
        """The records of items, no older than this thread's latest `own_edges`."""
        return self.metadata.items(ids)

    def withdrawn(self, snapshot: "Snapshot", asked_about: Sequence[Id] | None = None) -> Sequence[Id]:
        """Who has been deleted or banned, or has turned private, since the snapshot was read.

        Given some who are `asked_about`, it is exact for them and for the contacts in this thread's latest
        `own_edges`, and may lag a little for others.
        """
        return ()

    def blocks(self) -> tuple[Sequence[Id], Sequence[Id]]:
        """Who blocks whom now, as parallel lists, where a snapshot may lack some of them."""
        return (), ()

    def hidden_items(self, snapshot: "Snapshot") -> "Bools | None":
        """Which items are hidden now, if the snapshot is sure to know. Otherwise ask `metadata`."""
        return snapshot.hidden

    def indexed(self, nodes: IdIndex, name: str, build: Callable[[], Index]) -> Index:
        """What `build` makes of these nodes' metadata, kept under a name. It may lag behind a database."""
        kept = _indexes.setdefault(nodes, {})
        index: Index = kept[name] if name in kept else kept.setdefault(name, build())
        return index

    def stored_items(self, run: Run, user: Id) -> list[StoredItem]:
        """The list that a run stored for a user."""
        return []

    def stored_related(self, run: Run, item: Id) -> list[StoredItem]:
        """The related items that a run stored for an item."""
        return []

    def stored_neighbours(self, run: Run, user: Id) -> list[StoredNeighbour]:
        """The neighbours that a run stored for a user."""
        return []

    def users_called(self, text: str) -> Iterable[UserRecord]:
        """Users whose id or name begins with these words, where looking for them is cheap enough."""
        return ()

    def items_called(self, text: str) -> Iterable[ItemRecord]:
        """The same for items and their titles."""
        return ()

    def browser_link(self, query: str, **parameters: object) -> str | None:
        """A link that opens Neo4j Browser with the query `cypher/QUERY.cypher`, if there is a Browser."""
        return None
