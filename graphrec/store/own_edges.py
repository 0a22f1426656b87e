"""Reads some users' own edges in one round trip, and places them in a snapshot that is already held."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, compress
from typing import Any

import numpy as np

from graphrec.core.arrays import Ints, Matrix, matrix
from graphrec.core.ids import Id, IdIndex
from graphrec.core.metadata import UserRecord
from graphrec.core.snapshot import Edges, Snapshot
from graphrec.core.user_batch import UserBatch
from graphrec.schema import Relation
from graphrec.store.connection import Connection
from graphrec.store.edges import EdgeKind, edge_page
from graphrec.store.lookup import as_id, as_ids, id_forms, only_match, user_record


def read_people(
    db: Connection, users: Sequence[Id], held: Snapshot
) -> tuple[list[Id], UserBatch, list[UserRecord]]:
    """Those of the users who exist, with ids as the graph types them, and their edges to what `held` has.

    Last come the contacts who have a flag that is not simply false.
    """
    [(found,)] = db.read("live/own_edges", ids=id_forms(*users))
    if len(users) == 1 and found:
        only_match(found, users[0])
    uses = Counter(str(as_id(record["user"])) for record in found)
    found = [record for record in found if uses[str(as_id(record["user"]))] == 1]
    keys, schema = [as_id(record["user"]) for record in found], db.schema
    positions = held.users.find(keys)
    ratings = _Found(found, "ratings", held.items)
    trust, blocks = _Found(found, "trust", held.users), _Found(found, "blocks", held.users)

    # The edges are settled as a small graph of their own: the users, and after them their contacts.
    contacts = np.unique(np.concatenate((trust.ends, blocks.ends)))
    for each in (trust, blocks):
        known = (each.ends >= 0) & (each.ends != positions[each.owners])
        each.ends = np.where(known, len(keys) + contacts.searchsorted(each.ends), -1)
    stars = Snapshot.build(
        IdIndex.ordered("user", list(range(len(keys) + len(contacts)))),
        held.items,
        [*ratings.edges(schema.ratings, True)],
        [*trust.edges(schema.trust, True, False)],
        [*blocks.edges(schema.blocks, True, False)],
        hidden=held.hidden,
        like_threshold=held.like_threshold,
        rules=held.interactions.rules,
    )
    own = stars.people(np.arange(len(keys)))

    def moved(edges: Matrix) -> Matrix:
        return matrix(edges.data, contacts[edges.indices - len(keys)], edges.indptr, len(held.users))

    people = replace(
        own,
        positions=positions,
        trusts=moved(own.trusts),
        trusted_by=moved(own.trusted_by),
        distrusts=moved(own.distrusts),
    )
    flagged = compress(zip(trust.ids, trust.flags, strict=True), trust.flags)
    return keys, people, [user_record(key, None, *flags) for key, flags in flagged]


class _Found:
    """The users' edges of one kind, as columns. `owners` are places among the users."""

    def __init__(self, users: Sequence[Any], kind: EdgeKind, others: IdIndex) -> None:
        lists = [record[kind] for record in users]
        columns = [*zip(*chain.from_iterable(lists), strict=True)] or [()] * 6
        self.ids, self._types, self._leaving, self._values, self._times, self.flags = columns
        self.owners = np.arange(len(lists)).repeat([*map(len, lists)])
        self.ends: Ints = others.find(as_ids(self.ids))

    def edges(self, relations: Sequence[Relation], *sides: bool) -> Iterator[Edges]:
        """Each relation's edges. On the side True are the owners' own statements, and on False others'."""
        if not self.ids:
            return
        types, leaving = np.array(self._types, object), np.array(self._leaving)
        for relation in relations:
            chosen = types == relation.type
            values, times = (
                None if each.count(None) == len(each) else [*compress(each, chosen.tolist())]
                for each in (self._values, self._times)
            )
            page = edge_page(relation, np.flatnonzero(chosen), [], values, times)
            owners, ends = self.owners[page.rows], self.ends[page.rows]
            for own in sides:
                stated = (relation.direction == "both") | (
                    leaving[page.rows] == ((relation.direction == "out") == own)
                )
                far = np.where(stated, ends, -1)
                yield page.placed(owners, far) if own else page.placed(far, owners)
