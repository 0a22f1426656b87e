"""Reads the trust, ratings or blocks of given users, for a whole graph and a neighbourhood alike."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from math import ceil
from typing import Any, Literal, TypeVar

import numpy as np

from graphrec.core.arrays import Floats, Ints
from graphrec.core.ids import Id
from graphrec.core.snapshot import Edges
from graphrec.core.threads import map_ahead
from graphrec.core.values import read_numbers, read_seconds
from graphrec.schema import Relation, Schema
from graphrec.store.connection import Connection
from graphrec.store.nodes import Nodes
from graphrec.store.retries import read_again

EdgeKind = Literal["trust", "ratings", "blocks"]

_USERS_PER_PAGE = 1_000
_EDGES_PER_PAGE = 100_000
_READERS = 3
_REVERSED: dict[str, Literal["out", "in", "both"]] = {"out": "in", "in": "out", "both": "both"}
_Job = TypeVar("_Job")
_Result = TypeVar("_Result")


@dataclass(frozen=True, eq=False)
class EdgePage:
    """Edges of one type. `rows` are positions among the users asked for, and `others` the far ends' ids.

    `unread` holds the values and the times that could not be read.
    """

    relation: Relation
    rows: Ints
    others: list[Id]
    values: Floats | None
    times: Floats | None
    unread: Sequence[object] = ()

    def placed(self, sources: Ints, targets: Ints) -> Edges:
        """These edges between the given positions, one pair for each edge."""
        return Edges(sources, targets, self.values, self.times, self.relation.weight, self.relation)


def edge_page(
    relation: Relation,
    rows: Ints,
    others: list[Id],
    values: Sequence[Any] | None,
    times: Sequence[Any] | None,
) -> EdgePage:
    """The edges as the database gave them. One whose value is no number is left out, and a bad time is none.

    So one slip of the application stops no list. `check` names it.
    """
    moments, untimed = read_seconds(times) if times else (None, [])
    numbers, bad = read_numbers(values) if values else (None, [])
    unread = [(times or ())[n] for n in untimed]
    if values and numbers is not None and bad:
        # Minus infinity is plainly distrust.
        numbers[bad] = [-np.inf if values[n] == -np.inf else np.inf for n in bad]
        keep = numbers != np.inf
        unread += [values[n] for n in bad if not keep[n]]
        rows, others, numbers = rows[keep], list(compress(others, keep)), numbers[keep]
        moments = None if moments is None else moments[keep]
    return EdgePage(relation, rows, others, numbers, moments, unread)


def read_edges(
    db: Connection,
    kind: EdgeKind,
    users: Nodes,
    positions: Ints | None = None,
    *,
    incoming: bool = False,
    expected: int = 0,
    schema: Schema | None = None,
) -> Iterator[EdgePage]:
    """The edges of `users`, or of those at `positions`, in pages for each mapped type.

    With `incoming`, they are the trust or the blocks that point at these users. `expected` is about how
    many edges there are, where that is known, and keeps the pages of a dense graph small.
    """
    mapping = schema or db.schema

    def read(job: tuple[Relation, Ints]) -> EdgePage:
        relation, page = job
        seen_from = replace(relation, direction=_REVERSED[relation.direction]) if incoming else relation
        narrowed: dict[str, Any] = {kind: (seen_from,)}
        [found] = read_again(
            db,
            f"extract/{kind}",
            replace(mapping, **narrowed),
            **users.at(page),
        )
        rows = page[np.array(found["rows"], np.int32)]
        return edge_page(relation, rows, found["others"], found.get("values"), found.get("times"))

    pages = pages_of(np.arange(len(users), dtype=np.int32) if positions is None else positions, expected)
    return read_ahead(read, [(relation, page) for relation in getattr(mapping, kind) for page in pages])


def pages_of(positions: Ints, edges: int) -> list[Ints]:
    """Users in groups whose edges fit one record. Groups interleave, because hubs tend to have near ids."""
    count = min(len(positions), ceil(max(len(positions) / _USERS_PER_PAGE, edges / _EDGES_PER_PAGE)))
    return [positions[start::count] for start in range(count)]


def read_ahead(
    read: Callable[[_Job], _Result], jobs: Sequence[_Job], *, spare_a_core: bool = False
) -> Iterator[_Result]:
    """`map`, with a few reads under way at once. The server may well share this machine's cores."""
    readers = min(_READERS, (os.cpu_count() or 1) - 1) if spare_a_core else _READERS
    return map_ahead(read, jobs, readers) if min(readers, len(jobs)) > 1 else map(read, jobs)
