"""The kinds of stored list, and the edges that a name holds, to compare with what it should hold."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import repeat, takewhile

import numpy as np

from graphrec.core.arrays import Ints
from graphrec.core.difference import NO_SOURCE, Entries
from graphrec.core.ranking import Source
from graphrec.core.run import Run
from graphrec.errors import GraphrecError, option
from graphrec.schema import Items, Results, Schema, Users
from graphrec.store.connection import Connection
from graphrec.store.copies import EdgeCopies, Records, records
from graphrec.store.edges import pages_of, read_ahead
from graphrec.store.nodes import Kind, Nodes
from graphrec.store.retries import read_again

_SOURCES = {source.label: source.value for source in Source}
_SOURCES_IN_A_RANK = 16  # A checksum takes both as one number.


@dataclass(frozen=True)
class ListKind:
    """A kind of stored list, whose edges lead from an `owner` to a `target` and have a score.

    `name` is its key under `[results]` and in `Run.digests`. `argument` is the name of its length, both in
    `score` and in `Run`.
    """

    name: str
    argument: str
    default_length: int
    owner: Kind
    target: Kind
    has_ranks: bool = False
    has_sources: bool = False

    def length_in(self, run: Run) -> int:
        """How long the run's full lists are."""
        return int(getattr(run, self.argument))

    def type_in(self, results: Results) -> str:
        return str(getattr(results, self.name))

    def schema(self, schema: Schema, results: Results) -> Schema:
        """The queries in `publish/` are written for users' lists of items. This makes them fit this kind."""
        owner, target = (schema.users if end == "user" else schema.items for end in (self.owner, self.target))
        return replace(
            schema,
            users=owner if isinstance(owner, Users) else Users(owner.label, owner.id),
            items=target if isinstance(target, Items) else Items(target.label, target.id),
            results=replace(results, recommended=self.type_in(results)),
        )


RECOMMENDED = ListKind("recommended", "top", 10, "user", "item", has_ranks=True, has_sources=True)
SIMILAR = ListKind("similar", "similar", 20, "user", "user")
RELATED = ListKind("related", "related", 0, "item", "item", has_ranks=True, has_sources=True)
LIST_KINDS = (RECOMMENDED, SIMILAR, RELATED)


def claimed_kinds(run: Run | None) -> list[ListKind]:
    """The kinds whose edges under its name are a run's. Until one is asked for, its type may be anyone's."""
    return [kind for kind in LIST_KINDS if run and (kind.default_length or kind.length_in(run))]


@dataclass(frozen=True, eq=False)
class StoredLists:
    """One name's lists of one kind."""

    db: Connection
    name: str
    kind: ListKind
    users: Nodes
    items: Nodes

    @property
    def schema(self) -> Schema:
        return self.kind.schema(self.db.schema, self.db.schema.results)

    @property
    def copy_key(self) -> object:
        return self.name, self.kind.name

    @property
    def owners(self) -> Nodes:
        return self.users if self.kind.owner == "user" else self.items

    @property
    def targets(self) -> Nodes:
        return self.users if self.kind.target == "user" else self.items

    def read(self, owners: Ints | None = None, abandoned: Callable[[], bool] = bool) -> Entries:
        """The lists of these owners, or of all. It stops short once they are `abandoned`."""
        owners = np.arange(len(self.owners), dtype=np.int32) if owners is None else owners
        total = self.db.read("publish/totals", self.schema)[0]["total"]
        pages = read_ahead(self._read, pages_of(owners, total * len(owners) // max(len(self.owners), 1)))
        entries = Entries.join(list(takewhile(lambda _: not abandoned(), pages)))
        return entries[np.argsort(entries.owners, kind="stable")]

    def read_changed(self, copies: EdgeCopies, abandoned: Callable[[], bool] = bool) -> Entries:
        """All lists, of which only those that differ from their copy are read."""
        kept, changed = copies.verified(
            self.db,
            self.copy_key,
            self.owners,
            self.targets,
            ("checksum/lists", self.schema),
            in_background=True,
            name=self.name,
            ranks=self.kind.has_ranks,
            sources=_SOURCES if self.kind.has_sources else {},
        )
        ranks, sources = np.divmod(kept["label"].astype(np.int32) - NO_SOURCE, _SOURCES_IN_A_RANK)
        copied = Entries(
            kept["owner"], kept["target"], kept["value"], ranks, (sources + NO_SOURCE).astype(np.int8)
        )
        entries = Entries.join([copied, self.read(changed, abandoned)])
        return entries[np.argsort(entries.owners, kind="stable")]

    @contextmanager
    def copying(self, copies: EdgeCopies) -> Iterator[Callable[[Entries], None]]:
        """Gives a function that adds lists to a new copy."""
        with copies.replacing(self.copy_key, self.owners, self.targets) as add:
            yield lambda entries: add(_as_records(entries))

    def strays(self) -> dict[str, int]:
        """The lengths of lists on nodes that can own none, by element id. The graph must be whole."""
        owners = self.owners
        [(total, of_owners, _)] = self.db.read("publish/totals", self.schema)
        if total == of_owners and not (owners.missing or owners.repeated):
            return {}
        lists = list_lengths(self.db, self.schema, self.name)
        known = owners.find_elements(list(lists)) >= 0
        return {node: length for (node, length), owns in zip(lists.items(), known, strict=True) if not owns}

    def _read(self, page: Ints) -> Entries:
        [(rows, targets, scores, ranks, sources)] = read_again(
            self.db,
            "publish/stored",
            self.schema,
            elements=self.owners.elements[page].tolist(),
            name=self.name,
            ranks=self.kind.has_ranks,
            sources=self.kind.has_sources,
        )
        count = len(rows)
        return Entries(
            page[np.fromiter(rows, np.int32, count)],
            self.targets.find_elements(targets),
            np.fromiter(scores, np.float64, count),
            np.array(ranks, np.int64).clip(0, 2**30).astype(np.int32) if ranks else np.zeros(count, np.int32),
            np.fromiter(map(_SOURCES.get, sources or repeat(""), repeat(NO_SOURCE)), np.int8, count),
        )


def _as_records(entries: Entries) -> Records:
    labels = entries.ranks * float(_SOURCES_IN_A_RANK) + entries.sources
    return records(entries.owners, entries.targets, entries.scores, labels)


def list_lengths(db: Connection, schema: Schema, name: str) -> dict[str, int]:
    """The length of every list of a name, by the element id of the node that has it."""
    [(nodes, lengths)] = read_again(db, "publish/holders", schema, name=name)
    return dict(zip(nodes, lengths, strict=True))


def edge_count(db: Connection, results: Results, kind: ListKind, name: str) -> int:
    """How many edges of a kind a name has."""
    return int(read_again(db, "publish/count", kind.schema(db.schema, results), name=name)[0]["edges"])


def digest_text(total: int) -> str:
    """A sum of `Entries.digest` as a run stores it."""
    return f"{total % 2**64:016x}"


def check_unclaimed(db: Connection, name: str, kinds: Iterable[ListKind]) -> None:
    """Refuse to claim these kinds for a name that is already on edges of their types."""
    for kind in kinds:
        if count := edge_count(db, db.schema.results, kind, name):
            raise GraphrecError(
                f"{count:,} {kind.type_in(db.schema.results)} edge(s) that graphrec did not write already "
                f"have the method {name!r}. Score under another {option('name')}, or choose other types "
                "under [results] in graphrec.toml."
            )
