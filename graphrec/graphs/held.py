"""A database's graph, held in memory for quick answers."""

import time
from collections.abc import Callable, Collection, Mapping, Sequence

from graphrec.core.ids import Id, IdIndex
from graphrec.core.metadata import ItemRecord, Metadata
from graphrec.core.run import Run
from graphrec.core.snapshot import Snapshot
from graphrec.core.user_batch import UserBatch
from graphrec.graphs.base import Graph
from graphrec.graphs.generation import Generation, Wanted, model_cache
from graphrec.graphs.indexes import Indexes
from graphrec.graphs.withdrawals import Withdrawals
from graphrec.methods.method import Method
from graphrec.recommender.choice import Choice, name_of
from graphrec.recommender.model import Model
from graphrec.recommender.query import Query
from graphrec.recommender.view import Index
from graphrec.store.browser import link
from graphrec.store.connection import Connection
from graphrec.store.lookup import StoredMetadata, as_id
from graphrec.store.own_edges import read_people
from graphrec.store.watermark import watermark

_TITLES_AHEAD, _TITLES_AT_ONCE = 200_000, 2_000


class HeldGraph(Graph):
    """Holds a database's matrices. The asking user's own edges, and the rules, are read fresh each time.

    Its lists are always computed, never read from stored edges. Threads may share it.

    Args:
        database: From `connect`.
        method: The method or the stored run for calls that name none.
        parameters: Parameters in place of that method's own.
        like_threshold: A rating of this or more is a like.
        build: Whether to build that method now, and not on first use.

    Example:
        held = graphrec.HeldGraph(graphrec.connect())
        graphrec.recommend("ana", graph=held)
    """

    def __init__(
        self,
        database: Graph,
        method: str | Method | None = None,
        parameters: Mapping[str, object] | None = None,
        like_threshold: float | None = None,
        *,
        build: bool = True,
    ) -> None:
        self.database, self.settings = database, database.settings
        self._method, self._parameters, self._like_threshold = method, parameters or {}, like_threshold
        self._withdrawals, self._indexes = Withdrawals(database.connection), Indexes(database.connection)
        self._items: tuple[object, dict[str, ItemRecord]] = None, {}
        self.adopt(Generation.read(database))
        if build:
            self._method = method or self.choose().name  # Another run must not change what no name means.
            self.model(self.choose())

    def __repr__(self) -> str:
        return f"<HeldGraph of {self.database!r}>"

    def refresh(self) -> bool:
        """Read the graph and its runs again, unless nothing has been committed, and say whether it did.

        Other threads use the older matrices until the new are ready.
        """
        if self.is_current():
            return False
        self.adopt(Generation.read(self.database, self.wanted()))
        return True

    def is_current(self) -> bool:
        """Whether nothing has been committed since the graph was read. If so, `refreshed` moves on."""
        started = time.time()
        if current := watermark(self.connection) == self._watermark:
            self.refreshed = started
        return current

    def wanted(self) -> list[Wanted]:
        """The methods that are built, for the next generation to build again."""
        return [
            Wanted(
                choice.asked,
                choice.overrides,
                None if choice.stored_run else choice.like_threshold,
                model.learned,
            )
            for choice, model in self._models
        ]

    def generation(self) -> Generation:
        """All that is held now."""
        return Generation(self.refreshed, self._watermark, self._runs, list(self._models))

    def adopt(self, generation: Generation) -> None:
        """Answer from this reading of the database from now on."""
        self._runs, self._models = generation.runs, model_cache(self.database, generation.models)
        self._watermark, self._quiet = generation.watermark, True
        self.refreshed = generation.read_at
        """When the held graph was last known to match the database, in seconds since 1970."""

    def find_run(self, name: str) -> bool:
        """Whether a run of this name is stored now. One that is new is known from here on."""
        if all(run.name != name for run in self._runs):
            self._runs = [*self._runs, *(run for run in self.database.runs() if run.name == name)]
        return any(run.name == name for run in self._runs)

    @property
    def connection(self) -> Connection:
        return self.database.connection

    @property
    def metadata(self) -> Metadata:
        return self.database.metadata

    def runs(self) -> Sequence[Run]:
        return self._runs

    def choose(
        self,
        method: str | Method | None = None,
        parameters: Mapping[str, object] | None = None,
        like_threshold: float | None = None,
    ) -> Choice:
        usual = self._method
        if method is None or (usual and method in (usual, name_of(usual), name_of(usual).upper())):
            method, parameters = usual, {**self._parameters, **(parameters or {})}
        return super().choose(
            method, parameters, self._like_threshold if like_threshold is None else like_threshold
        )

    def snapshot(self, like_threshold: float | None = None) -> Snapshot:
        return self._models.snapshot(
            self.choose(self._method or "popular", None, like_threshold).like_threshold
        )

    def model(self, choice: Choice, query: Query | None = None) -> Model:
        return self._models.get(choice)

    def own_edges(self, users: Sequence[Id], snapshot: Snapshot) -> tuple[list[Id], UserBatch]:
        if self._quiet and self._models.holds(
            snapshot
        ):  # Until the first commit, it is enough to ask for one.
            held_at = self._watermark.bookmarks
            self.connection.read("runs/beat")
            if held_at and self.connection.last_seen == held_at:
                self._withdrawals.none_since(snapshot)
                return super().own_edges(users, snapshot)
            self._quiet = False
        found, people, flagged = read_people(self.connection, users, snapshot)
        self._withdrawals.note(snapshot, flagged)
        return found, people

    def listed_items(self, ids: Collection[Id]) -> Mapping[str, ItemRecord]:
        """An item is read again only after a commit."""
        seen, known = self.connection.last_seen, self._items
        if not seen or known[0] != seen:
            self._items = known = seen, {}
        if missing := [key for key in ids if str(key) not in known[1]]:
            known[1].update(StoredMetadata(self.connection.after(seen)).items(missing))
        return {key: known[1][key] for key in map(str, ids) if key in known[1]}

    def read_titles_ahead(self) -> None:
        """Spare lists the query for their items, from the most liked down. A commit ends that, and this."""
        snapshot, seen = self.snapshot(), self._watermark.bookmarks
        order = (-snapshot.degrees.item_likes).argsort()[:_TITLES_AHEAD]
        self.connection.read("runs/beat")  # It brings the number of the latest commit.
        for start in range(0, len(order), _TITLES_AT_ONCE):
            if self.connection.last_seen != seen:
                break
            self.listed_items(snapshot.items.ids[order[start : start + _TITLES_AT_ONCE]].tolist())

    def withdrawn(self, snapshot: Snapshot, asked_about: Sequence[Id] | None = None) -> Sequence[Id]:
        if asked_about is None:
            self.connection.read("runs/beat")  # It brings the number of the latest commit.
        return self._withdrawals.since(snapshot, asked_about)

    def blocks(self) -> tuple[Sequence[Id], Sequence[Id]]:
        [(blockers, blocked)] = self.connection.read("live/blocks")
        return [*map(as_id, blockers)], [*map(as_id, blocked)]

    def indexed(self, nodes: IdIndex, name: str, build: Callable[[], Index]) -> Index:
        return self._indexes.get(nodes, name, build)

    def _name_index(self, kind: str, build: Callable[[], Index]) -> Index:
        self.connection.read("runs/beat")  # It brings the number of the latest commit.
        return super()._name_index(kind, build)

    def hidden_items(self, snapshot: Snapshot) -> None:
        return None

    def browser_link(self, query: str, **parameters: object) -> str | None:
        return link(self.connection, query, **parameters)
