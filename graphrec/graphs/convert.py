"""Makes a graph in memory from pandas frames, scipy matrices or a networkx graph."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from graphrec.core.ids import Id
from graphrec.datasets.dataset import Dataset
from graphrec.datasets.options import FileOptions
from graphrec.errors import UsageError
from graphrec.graphs.memory import MemoryGraph
from graphrec.schema import KINDS

if TYPE_CHECKING:
    import networkx as nx

_USER_IDS = {
    "ratings": ["user"],
    "trust": ["truster", "trustee"],
    "users": ["user"],
    "blocks": ["truster", "trustee"],
}
_ITEM_IDS = {"ratings": ["item"], "items": ["item"]}


def from_frames(
    ratings: pd.DataFrame | None = None,
    trust: pd.DataFrame | None = None,
    items: pd.DataFrame | None = None,
    users: pd.DataFrame | None = None,
    *,
    options: FileOptions | None = None,
    show_names: bool = True,
) -> MemoryGraph:
    """A graph from frames, which are read and checked as `load` reads files. Integer ids stay integers.

    Args:
        ratings: `user` and `item`, and optionally `rating`, `time` and `event`.
        trust: `truster` and `trustee`, and optionally `weight`, `time` and `blocked`.
        items: `item`, and optionally `title`, `hidden` and any columns to filter on.
        users: `user`, and optionally `name`, `private`, `banned` and `verified`.
        options: Names the columns, or the kind of the ratings, where the frames leave doubt.
        show_names: False names nobody to anyone else, and changes no score.

    Example:
        graph = graphrec.from_frames(ratings, trust)
    """
    from graphrec.datasets.reading import read_files

    ratings, trust, items, users = (
        None if frame is None or frame.empty else frame for frame in (ratings, trust, items, users)
    )
    data = read_files(ratings, trust, items, options, users)
    given = {"ratings": ratings, "trust": trust, "items": items, "users": users, "blocks": trust}
    for places in (_USER_IDS, _ITEM_IDS):
        data = _with_integer_ids(data, given, places)
    return MemoryGraph(data, show_names=show_names)


def from_sparse(
    ratings: Any,
    trust: Any = None,
    *,
    user_ids: Sequence[Id] | None = None,
    item_ids: Sequence[Id] | None = None,
    options: FileOptions | None = None,
) -> MemoryGraph:
    """A graph from scipy's sparse matrices or arrays. A zero is no edge.

    Args:
        ratings: Users by items. If every entry is 1, each is a like.
        trust: Users by users, from the row's user to the column's. A negative entry is distrust.
        user_ids: The id of each row. By default its number.
        item_ids: The id of each column. By default its number.
        options: Says what the entries are, as in `FileOptions(kind="count")`.

    Example:
        graph = graphrec.from_sparse(scipy.sparse.csr_array([[0, 0], [1, 1]]), user_ids=["ana", "ben"])
    """
    rated = _entries(ratings, "ratings")
    height, width = rated.shape
    users, items = _axis(user_ids, height, "user_ids"), _axis(item_ids, width, "item_ids")
    frame = pd.DataFrame({"user": users[rated.row], "item": items[rated.col]})
    if (rated.data != 1).any():
        frame["rating"] = rated.data
    statements = None
    if trust is not None:
        trusted = _entries(trust, "trust")
        if trusted.shape != (height, height):
            raise UsageError(f"`trust` must be users by users, {(height, height)}, but is {trusted.shape}.")
        statements = pd.DataFrame(
            {"truster": users[trusted.row], "trustee": users[trusted.col], "weight": trusted.data}
        )
    nodes = pd.DataFrame({"item": items}), pd.DataFrame({"user": users})
    return from_frames(frame, statements, *nodes, options=options)


def _entries(given: Any, name: str) -> Any:
    if not (bool(issparse(given)) and given.ndim == 2):
        raise UsageError(f"`{name}` must be a sparse matrix of scipy's, and not a {type(given).__name__}.")
    entries = given.astype(np.float64).tocoo()
    entries.sum_duplicates()
    entries.eliminate_zeros()
    return entries


def _axis(ids: Sequence[Id] | None, count: int, name: str) -> "pd.Index[Any]":
    index = pd.Index(np.arange(count) if ids is None else list(ids))
    if len(index) != count or index.has_duplicates:
        raise UsageError(
            f"`{name}` must hold {count:,} different ids, but has {index.nunique():,} in {len(index):,}."
        )
    return index


def from_networkx(network: "nx.Graph[Any]", *, options: FileOptions | None = None) -> MemoryGraph:
    """A graph from networkx. A node is an item if its `kind` is "item" or its `bipartite` is 1, else a user.

    An edge between users is trust, with an optional `weight`, and mutual in an undirected graph. One between
    a user and an item is a rating, with an optional `rating`, `time` and `kind`. A node's id is its `id`
    attribute, else the node itself, and its other attributes are the columns of `from_frames`.

    Args:
        network: Any networkx graph.
        options: Says what the ratings are, unless each has one of the five kinds as its `kind`.

    Example:
        network = networkx.DiGraph([("ana", "ben"), ("ben", "dune")])
        network.add_node("dune", kind="item")
        graph = graphrec.from_networkx(network)
    """
    nodes = dict(network.nodes(data=True))
    things = {
        n for n, has in nodes.items() if str(has.get("kind")).lower() == "item" or has.get("bipartite") == 1
    }
    if not things:
        raise UsageError('No node is an item. Give each item the attribute kind="item".')
    ids = {node: has.get("id", node) for node, has in nodes.items()}
    ratings, kinds, trust = [], [], []
    for start, end, has in network.edges(data=True):
        if (start in things) != (end in things):
            user, item = (end, start) if start in things else (start, end)
            ratings.append({"user": ids[user], "item": ids[item], **_only(has, "rating", "time")})
            kinds.append(has.get("kind"))
        elif start not in things:
            for truster, trustee in [(start, end)] if network.is_directed() else [(start, end), (end, start)]:
                trust.append({"truster": ids[truster], "trustee": ids[trustee], **_only(has, "weight")})

    if all(kind in KINDS for kind in kinds):
        ratings = [{**row, "event": kind} for row, kind in zip(ratings, kinds, strict=True)]
        options = replace(options or FileOptions(), kind={kind: kind for kind in KINDS})

    def described(kind: str, chosen: Iterable[Any]) -> list[dict[str, Any]]:
        return [{**{k: v for k, v in nodes[n].items() if k != "id"}, kind: ids[n]} for n in chosen]

    rows = (ratings, trust, described("item", things), described("user", nodes.keys() - things))
    return from_frames(*(pd.DataFrame(each) if each else None for each in rows), options=options)


def _only(attributes: Mapping[str, Any], *keys: str) -> dict[str, Any]:
    return {key: attributes[key] for key in keys if key in attributes}


def _with_integer_ids(
    data: Dataset, given: Mapping[str, pd.DataFrame | None], places: Mapping[str, list[str]]
) -> Dataset:
    """Checking turns ids into text. Turn these back, if every one came from a column of integers."""
    frames = {}
    for name, keys in places.items():
        if (source := given[name]) is not None and (checked := getattr(data, name)) is not None:
            integers = [set(map(str, ids.unique())) for _, ids in source.select_dtypes("integer").items()]
            for key in keys:
                if not (integers and any(map(set(map(str, checked[key].unique())).issubset, integers))):
                    return data
            frames[name] = checked.astype(dict.fromkeys(keys, "int64"))
    return replace(data, **frames)
