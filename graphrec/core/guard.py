"""The graph as methods see it: without what strangers, banned people and private people must not give."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Self
from weakref import ReferenceType, WeakKeyDictionary, ref

import numpy as np

from graphrec.core.arrays import (
    Bools,
    Ints,
    Matrix,
    keep_entries,
    row_of_entries,
    scale_columns,
    with_values,
)
from graphrec.core.degrees import Degrees
from graphrec.core.pooling import Pool, pool_likes
from graphrec.core.snapshot import Snapshot
from graphrec.core.standing import Standing, find_standing
from graphrec.core.user_batch import UserBatch


@dataclass(frozen=True, eq=False, kw_only=True)
class Guarded(Snapshot):
    """A snapshot that holds only what may count for other people.

    `trust` has the statements among vouched people, and within each circle. `ratings` and `likes` have no
    row for anyone private or banned. `pooled_likes` and the items' `degrees` are bounded as `pool` says.
    Everyone's own list starts from all their own edges, which `people` and `admit` give.
    """

    source: Snapshot
    standing: Standing
    pool: Pool

    @classmethod
    def of(
        cls, stated: Snapshot, standing: Standing, pool: Pool | None = None, trust: Matrix | None = None
    ) -> Self:
        """Guard a graph. A subgraph needs the whole graph's `pool`. `trust` is the guarded one, if known."""
        pool, silent = pool or pool_likes(stated, standing), stated.silent
        public = (
            stated.keep_ratings(~silent[row_of_entries(stated.ratings.indptr)]) if silent.any() else stated
        )
        parts = {each.name: getattr(public, each.name) for each in fields(public)}
        parts["trust"] = _heard(stated, standing) if trust is None else trust
        parts["whole_graph_degrees"] = stated.whole_graph_degrees
        return cls(**parts, source=stated, standing=standing, pool=pool)

    @property
    def stated(self) -> Snapshot:
        return self.source

    @property
    def vouched(self) -> Bools:
        """Who is vouched for. In a graph without a core that is everyone who is not banned."""
        return self.standing.vouched

    @cached_property
    def pooled_likes(self) -> Matrix:
        likes, pool = self.likes, self.pool
        if not pool.pushers.any():
            return likes
        pushing = pool.pushers[row_of_entries(likes.indptr)]
        weights = np.where(pushing, scale_columns(likes, pool.own_weights).data, likes.data)
        return keep_entries(with_values(likes, weights), weights > 0)

    @cached_property
    def liked_as(self) -> Matrix:
        return self.stated.liked_as if self.ratings is self.stated.ratings else super().liked_as

    @cached_property
    def liked_amounts(self) -> Matrix:
        return self.stated.liked_amounts if self.ratings is self.stated.ratings else super().liked_amounts

    @cached_property
    def degrees(self) -> Degrees:
        return self.pool.in_degrees(self._counted_degrees())

    def people(self, positions: Ints | Sequence[int]) -> UserBatch:
        return self.admit(self.stated.people(positions))

    def admit(self, people: UserBatch) -> UserBatch:
        """The users with their own edges, less any to banned people, and from people who have no say."""
        trusts, trusted_by = people.trusts, people.trusted_by
        if self.banned is not None:
            trusts = keep_entries(trusts, ~self.banned[trusts.indices])
        listeners, speakers = people.positions[row_of_entries(trusted_by.indptr)], trusted_by.indices
        heard = self.standing.hears(listeners, speakers) & ~self.silent[speakers]
        return replace(people, trusts=trusts, trusted_by=keep_entries(trusted_by, heard))

    def followable(self, person: UserBatch) -> Bools:
        """Who may be put forward to one user: vouched people, and circles that the user is in or trusts."""
        circles = self.standing.circles
        near = circles[np.append(person.trusts.indices, person.positions[person.positions >= 0])]
        allowed: Bools = (self.vouched | np.isin(circles, near[near > 0])) & ~self.silent
        return allowed

    def pooled(self) -> Snapshot:
        """The graph with `pooled_likes` as its only likes, for a method that does not tell the two apart."""
        if not self.pool.pushers.any():
            return self
        graph = Snapshot(**{each.name: getattr(self, each.name) for each in fields(Snapshot)})
        pushing = self.pool.pushers[row_of_entries(self.ratings.indptr)]
        graph = graph.keep_ratings(~pushing | (self.pool.own_weights > 0)[self.ratings.indices])
        return replace(graph, likes=self.pooled_likes, whole_graph_degrees=self.degrees)

    def keep_ratings(self, keep: Bools) -> Self:
        """The guarded graph as if only these entries of `ratings` existed. Vouching stays as it is."""
        givers = row_of_entries(self.stated.ratings.indptr)
        return self._with_likes_of(self.stated.keep_ratings(self._with_silent(givers, keep)))

    def keep_interactions(self, keep: Bools) -> Self:
        givers = self.stated.interactions.pairs // max(len(self.items), 1)
        return self._with_likes_of(self.stated.keep_interactions(self._with_silent(givers, keep)))

    def before(self, time: float) -> Self:
        return self.of(self.stated.before(time), self.standing)

    def without_times(self) -> Self:
        return self._with_likes_of(self.stated.without_times(), self.pool)

    def with_threshold(self, like_threshold: float | None) -> Self:
        return self._with_likes_of(self.stated.with_threshold(like_threshold))

    def _with_likes_of(self, stated: Snapshot, pool: Pool | None = None) -> Self:
        return self.of(stated, self.standing, pool, self.trust)

    def _with_silent(self, givers: Ints, keep: Bools) -> Bools:
        """A mask of the public entries, as one of all that were stated. The others stay."""
        kept: Bools = self.silent[givers]
        kept[~kept] = keep
        return kept


def _heard(stated: Snapshot, standing: Standing) -> Matrix:
    """The statements between people who hear each other, and are not silent."""
    one, other, silent = row_of_entries(stated.trust.indptr), stated.trust.indices, stated.silent
    kept = standing.hears(one, other) & standing.hears(other, one) & ~silent[one] & ~silent[other]
    return stated.trust if kept.all() else keep_entries(stated.trust, kept)


_made: WeakKeyDictionary[Snapshot, tuple[Standing, Pool, ReferenceType[Guarded]]] = WeakKeyDictionary()
"""A guarded snapshot holds its source, so it is itself held weakly, or neither would ever be freed."""


def guarded(snapshot: Snapshot) -> Guarded:
    """The snapshot that a method is trained and built on. Vouching is worked out once for each snapshot."""
    if isinstance(snapshot, Guarded):
        return snapshot
    if snapshot in _made:
        standing, pool, latest = _made[snapshot]
        graph = latest() or Guarded.of(snapshot, standing, pool)
    else:
        graph = Guarded.of(snapshot, find_standing(snapshot))
    _made[snapshot] = graph.standing, graph.pool, ref(graph)
    return graph
