"""Explanations and neighbourhoods as networkx graphs, in the form that `from_networkx` reads."""

import math
from typing import Any, NamedTuple, TypeAlias

import networkx as nx
import numpy as np

from graphrec.core.arrays import Bools, Ints, with_values
from graphrec.core.ids import Id
from graphrec.core.snapshot import Snapshot
from graphrec.core.trust import weight_of
from graphrec.explanation.parts import Edge, Explanation, Names, edges_of

Network: TypeAlias = "nx.DiGraph[str]"


class Surroundings(NamedTuple):
    """The positions of the people around a user, their distances, and the items that any of them rated."""

    users: Ints
    hops: Ints
    items: Ints


def paths_network(report: Explanation, user: Id, item: Id | None, method: str, names: Names) -> Network:
    """The graph's own attributes hold the score, the remainder and the parts that have no path."""
    named: dict[str, float] = {}
    for part in report.parts:
        if not part.steps:
            named[part.kind] = named.get(part.kind, 0.0) + part.contribution
    network: Network = nx.DiGraph()
    network.graph.update({"method": method, "score": report.score, "remainder": report.remainder, **named})
    _add_node(network, names, user, False)
    ends = [] if item is None else [_add_node(network, names, item, True)]
    for part in report.parts:
        pairs = [_add_edge(network, names, edge) for edge in dict.fromkeys(edges_of(user, part))]
        if part.kind == "item":
            pairs.append((pairs[0][1], ends[0]))
            network.add_edge(*pairs[1], type="goes_with")
        for pair in pairs:
            total = network.edges[pair].get("contribution", 0.0) + part.contribution
            network.edges[pair].update(contribution=total, share=report.share(total))
    return network


def surroundings(snapshot: Snapshot, user: int, hops: int, nameable: Bools, listable: Bools) -> Surroundings:
    """Everyone within `hops` along trust in either direction, passing only people who may be named."""
    distance = np.full(len(snapshot.users), -1)
    distance[user] = 0
    for hop in range(hops):
        reached = snapshot.linked[np.flatnonzero(distance == hop)].indices
        distance[reached[(distance[reached] < 0) & nameable[reached]]] = hop + 1
    users = np.flatnonzero(distance >= 0)
    items = np.unique(snapshot.ratings[users].indices)
    return Surroundings(users, distance[users], items[listable[items]])


def neighbourhood_network(snapshot: Snapshot, around: Surroundings, names: Names) -> Network:
    """These people and items, with all trust and ratings among them."""
    network: Network = nx.DiGraph()
    users, items = snapshot.users.ids[around.users], snapshot.items.ids[around.items]
    people = [_add_node(network, names, key, False) for key in users]
    things = [_add_node(network, names, key, True) for key in items]
    nx.set_node_attributes(network, dict(zip(people, around.hops.tolist(), strict=True)), "hops")
    trust = snapshot.trust[around.users][:, around.users].tocoo()
    for row, column, weight in zip(trust.row, trust.col, trust.data.tolist(), strict=True):
        network.add_edge(people[row], people[column], type="trusts", weight=weight_of(weight))
    places: Any = np.arange(snapshot.ratings.nnz)
    entries = with_values(snapshot.ratings, places)[around.users][:, around.items].tocoo()
    for row, column, entry in zip(entries.row, entries.col, entries.data, strict=True):
        kind, rating = snapshot.rules[snapshot.types[entry]].kind, float(snapshot.ratings.data[entry])
        network.add_edge(people[row], things[column], **_known(type="rated", kind=kind, rating=rating))
    return network


def _add_node(network: Network, names: Names, key: Id, is_item: bool) -> str:
    kind, node = ("item", f"item:{key}") if is_item else ("user", f"user:{key}")
    if node not in network:
        text = {"title": names.items.get(key)} if is_item else {"name": names.users.get(key)}
        label = names.item(key) if is_item else names.user(key)
        network.add_node(node, **_known(kind=kind, id=key, label=label, **text))
    return node


def _add_edge(network: Network, names: Names, edge: Edge) -> tuple[str, str]:
    pair = _add_node(network, names, edge.source, False), _add_node(network, names, edge.target, edge.to_item)
    network.add_edge(*pair, **_known(type="rated" if edge.to_item else "trusts", rating=edge.rating))
    return pair


def _known(**attributes: Any) -> dict[str, Any]:
    """GraphML has no way to write a missing value."""
    return {
        key: value
        for key, value in attributes.items()
        if value is not None and not (isinstance(value, float) and math.isnan(value))
    }
