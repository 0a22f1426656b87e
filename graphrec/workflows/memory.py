"""A graph in memory, from pandas frames or from networkx. It needs no database."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import pandas as pd

from graphrec.core.filters import Filters, passes
from graphrec.core.frames import snapshot_from_frames
from graphrec.core.ids import Id
from graphrec.core.snapshot import Snapshot
from graphrec.datasets.dataset import Dataset
from graphrec.errors import UsageError
from graphrec.settings import Settings
from graphrec.workflows.models import Model, Models

if TYPE_CHECKING:
    import networkx as nx

_Details = Mapping[str, Mapping[str, Any]]
_USER_IDS = {"ratings": ["user"], "trust": ["truster", "trustee"], "users": ["user"]}
_ITEM_IDS = {"ratings": ["item"], "items": ["item"]}


class MemoryGraph:
    """Checked frames, with the methods built on them so far. `from_frames` and `from_networkx` make one."""

    def __init__(self, data: Dataset) -> None:
        self._data = data
        self._models = Models(Settings(like_threshold=data.like_threshold), [], self._build)
        self.directory = _Directory(
            _details(data.user_ids, data.users, "user"), _details(data.item_ids, data.items, "item")
        )

    def snapshot(self, like_threshold: float | None = None) -> Snapshot:
        """The graph as matrices."""
        return self._models.snapshot(self._data.like_threshold if like_threshold is None else like_threshold)

    def model(
        self,
        method: str | None = None,
        parameters: Mapping[str, object] | None = None,
        like_threshold: float | None = None,
    ) -> Model:
        """A method built on this graph."""
        return self._models.get(method, parameters, like_threshold)

    def _build(self, like_threshold: float | None) -> Snapshot:
        data, trust = self._data, self._data.trust
        if data.users is not None:  # Self-trust adds no edge, but gives a user with no edges a place.
            loops = pd.DataFrame({"truster": data.users["user"], "trustee": data.users["user"]})
            trust = pd.concat([trust, loops])
        snapshot = snapshot_from_frames(data.ratings, trust, data.items, like_threshold=like_threshold)
        return replace(
            snapshot,
            private=snapshot.users.mask(self.directory.private()),
            hidden=snapshot.items.mask(self.directory.hidden()),
        )


def from_frames(
    ratings: pd.DataFrame | None = None,
    trust: pd.DataFrame | None = None,
    items: pd.DataFrame | None = None,
    users: pd.DataFrame | None = None,
) -> MemoryGraph:
    """A graph from frames, which are read and checked as `load` reads files. Integer ids stay integers.

    The columns are `user`, `item`, `rating`, `time`; `truster`, `trustee`, `weight`; `item`, `title`,
    `hidden` and any to filter on; and `user`, `name`, `private`. Only the ids are required.
    """
    from graphrec.datasets.reading import read_files

    if users is not None and "user" not in users:
        raise UsageError("The users frame needs a column named 'user'. Rename the one that holds the ids.")
    ratings, trust, items, users = (
        None if frame is None or frame.empty else frame for frame in (ratings, trust, items, users)
    )
    data = replace(read_files(ratings, trust, items), users=users)
    given = {"ratings": ratings, "trust": trust, "items": items, "users": users}
    for places in (_USER_IDS, _ITEM_IDS):
        data = _with_integer_ids(data, given, places)
    return MemoryGraph(data)


def from_networkx(network: "nx.Graph[Any]") -> MemoryGraph:
    """A graph from networkx. A node is an item if its `kind` is "item" or its `bipartite` is 1, else a user.

    An edge between users is trust, with an optional `weight`, and mutual in an undirected graph. One between
    a user and an item is a rating, with an optional `rating` and `time`. A node's id is its `id` attribute,
    else the node itself, and its other attributes are the columns of `from_frames`.
    """
    nodes = dict(network.nodes(data=True))
    things = {
        n for n, has in nodes.items() if str(has.get("kind")).lower() == "item" or has.get("bipartite") == 1
    }
    if not things:
        raise UsageError('No node is an item. Give each item the attribute kind="item".')
    ids = {node: has.get("id", node) for node, has in nodes.items()}
    ratings, trust = [], []
    for start, end, has in network.edges(data=True):
        if (start in things) != (end in things):
            user, item = (end, start) if start in things else (start, end)
            ratings.append({"user": ids[user], "item": ids[item], **_only(has, "rating", "time")})
        elif start not in things:
            for truster, trustee in [(start, end)] if network.is_directed() else [(start, end), (end, start)]:
                trust.append({"truster": ids[truster], "trustee": ids[trustee], **_only(has, "weight")})

    def described(kind: str, chosen: Iterable[Any]) -> list[dict[str, Any]]:
        return [{**{k: v for k, v in nodes[n].items() if k != "id"}, kind: ids[n]} for n in chosen]

    rows = (ratings, trust, described("item", things), described("user", nodes.keys() - things))
    return from_frames(*(pd.DataFrame(each) if each else None for each in rows))


def _only(attributes: Mapping[str, Any], *keys: str) -> dict[str, Any]:
    return {key: attributes[key] for key in keys if key in attributes}


def _with_integer_ids(
    data: Dataset, given: Mapping[str, pd.DataFrame | None], places: Mapping[str, list[str]]
) -> Dataset:
    """Checking turns ids into text. Turn these back, if every one came from a column of integers."""
    frames = {}
    for name, keys in places.items():
        if (source := given[name]) is not None:
            checked = getattr(data, name)
            integers = [set(map(str, ids.unique())) for _, ids in source.select_dtypes("integer").items()]
            for key in keys:
                if not any(map(set(map(str, checked[key].unique())).issubset, integers)):
                    return data
            frames[name] = checked.astype(dict.fromkeys(keys, "int64"))
    return replace(data, **frames)


def _details(ids: Iterable[Id], frame: pd.DataFrame | None, key: str) -> _Details:
    """Each id's properties, without the missing ones."""
    details: dict[str, Mapping[str, Any]] = {str(each): {} for each in ids}
    for row in [] if frame is None else frame.to_dict("records"):
        details[str(row[key])] = {
            str(name): value for name, value in row.items() if pd.isna(value) is not True
        }
    return details


@dataclass(frozen=True)
class _Directory:
    users: _Details
    things: _Details

    def people(self, ids: Iterable[object]) -> dict[str, tuple[str | None, bool]]:
        found = {key: self.users[key] for key in map(str, ids) if key in self.users}
        return {key: (_text(has.get("name")), _is_set(has, "private")) for key, has in found.items()}

    def items(self, ids: Iterable[object], filters: Filters) -> dict[str, tuple[str | None, str | None]]:
        found = {key: self.things[key] for key in map(str, ids) if key in self.things}
        return {key: (_text(has.get("title")), _barred(has, filters)) for key, has in found.items()}

    def private(self) -> list[Id]:
        return [key for key, has in self.users.items() if _is_set(has, "private")]

    def hidden(self) -> list[Id]:
        return [key for key, has in self.things.items() if _is_set(has, "hidden")]

    def passing(self, filters: Filters) -> list[Id]:
        return [key for key, has in self.things.items() if not _barred(has, filters)]

    def properties(self) -> list[str]:
        return sorted({name for has in self.things.values() for name in has})


def _barred(item: Mapping[str, Any], filters: Filters) -> str | None:
    if _is_set(item, "hidden"):
        return "hidden"
    values: Sequence[object] = [item.get(key) for key in filters]
    return None if passes(filters, values) else "filtered"


def _is_set(details: Mapping[str, Any], flag: str) -> bool:
    return str(details.get(flag)).lower() in ("true", "1", "1.0", "yes")


def _text(value: object) -> str | None:
    return None if value is None else str(value)
