"""Finds the nodes whose edges in Neo4j are still those of a copy, without sending the edges.

Cypher has no hash function, so a node's checksum is the sum over its edges of

    sin(sqrt(2) * the number in the target's element id + label) * (value + a constant)

where the label is a whole number: the edge's time, or its rank and source. The queries in `cypher/checksum/`
work it out from the graph, and this file from the copy. So a copy is only ever a guess. However old or
damaged it is, what differs is read again.
"""

import re
from typing import Any

import numpy as np

from graphrec.core.arrays import Bools, Floats, Ints
from graphrec.schema import Schema
from graphrec.store.connection import Connection
from graphrec.store.edges import pages_of, read_ahead
from graphrec.store.nodes import Nodes
from graphrec.store.retries import read_again

_SHIFT, _NO_VALUE, _NO_TIME, _MODULUS = 0.7390851, -12.3456789, 0.5, 1_000_003
_TOLERANCE = 1e-13
"""Java's sine and numpy's differ in the last place, and the two sums are taken in different orders."""
_USERS_AT_ONCE = 8  # A page of checksums can be this many pages of edges.


def node_numbers(nodes: Nodes) -> tuple[int, Ints] | None:
    """How long a prefix the element ids share, and the number after it. Neo4j promises no such layout."""
    elements: list[str] = nodes.elements.tolist()
    if not elements or not (layout := re.fullmatch(r"(.*\D)\d+", elements[0])):
        return None
    try:
        numbers = np.fromiter((int(each.removeprefix(layout[1])) for each in elements), np.int64)
    except (ValueError, OverflowError):
        return None
    return len(layout[1]), numbers


def time_labels(seconds: Floats) -> Floats:
    return np.where(np.isnan(seconds), _NO_TIME, np.fmod(np.floor(0.0005 + seconds * 1e3), _MODULUS))


def terms(targets: Ints, labels: Floats, values: Floats) -> tuple[Floats, Floats]:
    """What each edge adds to its owner's checksum, and the most that it could."""
    sizes = np.where(np.isnan(values), _NO_VALUE, values + _SHIFT)
    with np.errstate(invalid="ignore"):
        return np.sin(targets * np.sqrt(2) + labels) * sizes, np.abs(sizes)


def agreeing(
    db: Connection,
    query: str,
    schema: Schema,
    owners: Nodes,
    rows: Ints,
    added: tuple[Floats, Floats],
    *,
    spare_a_core: bool = False,
    **parameters: Any,
) -> Bools:
    """For each owner, whether `query` gives the checksum of the `terms` that were `added` to its row."""

    def read(page: Ints) -> None:
        elements = owners.elements[page].tolist()
        [(places, sums)] = read_again(db, query, schema, elements=elements, **parameters)
        found[page[np.array(places, np.int32)]] = sums

    found = np.zeros(len(owners))
    pages = pages_of(np.arange(len(owners), dtype=np.int32), len(rows))
    count = -(-len(pages) // _USERS_AT_ONCE)
    pages = [np.sort(np.concatenate(pages[start::count])) for start in range(count)]
    list(read_ahead(read, pages, spare_a_core=spare_a_core))
    expected, scale = (np.bincount(rows, each, len(owners)) for each in added)
    with np.errstate(invalid="ignore"):
        same: Bools = (np.abs(found - expected) <= _TOLERANCE * scale) & np.isfinite(scale)
    return same
