"""Similarity-preferential diffusion over likes, after Zeng et al. (2014), and RP3beta on the same steps."""

from functools import cached_property

import numpy as np

from graphrec.algorithms.base import damping
from graphrec.algorithms.compiled import Sparse
from graphrec.algorithms.lanes import LaneLayout
from graphrec.algorithms.neighbours import NeighbourScorer
from graphrec.algorithms.parameters import Exponents
from graphrec.algorithms.select import Product, unpacked
from graphrec.algorithms.walks import in_parts, without
from graphrec.core.arrays import Bools, Floats, Ints, Matrix, scale_columns
from graphrec.core.breakdown import Hop, Route, Signal
from graphrec.core.people import People
from graphrec.core.ranking import Ranking, Source
from graphrec.core.scorer import Rules
from graphrec.core.snapshot import Snapshot

_LANE_GAIN = 40
"""A pass over all likes, shared by the lanes, costs a user as much as walking this fraction of them."""


class DiffusionScorer(NeighbourScorer):
    """Two steps over the likes, with four exponents and theta.

        f[v]     = sum over shared likes i of  k_i^-shared_item k_v^-neighbour
        score[j] = sum over v of  f[v]^theta k_v^-giver k_j^-item B[v, j]

    With `k` 0 the sum runs over all users.
    """

    source = Source.RATINGS

    def __init__(self, snapshot: Snapshot, rules: Rules, exponents: Exponents, k: int = 0) -> None:
        super().__init__(snapshot, rules, k)
        degrees = snapshot.degrees
        self.theta = exponents.theta
        self._shared = damping(degrees.item_likes, exponents.shared_item)
        self._end = damping(degrees.user_likes, exponents.neighbour)
        self.voice = damping(degrees.user_likes, exponents.giver)
        self.item_factor = damping(degrees.item_likes, exponents.item)

    def nearest(self, people: People, count: int, among: Bools) -> Ranking:
        product = Product(people.excluded, self._given(people), self._liked_by)
        return product.best(count, self._end * among, self.source)

    def signals(self, person: People, similarity: Floats, weight: Floats) -> tuple[Signal, ...]:
        route = Route((Hop("likes", person.likes, self._shared), Hop("liked_by", self.snapshot.liked_by)))
        return (Signal("shared likes", self.source, similarity, weight, (route,)),)

    def _given(self, people: People) -> Matrix:
        return scale_columns(people.likes, self._shared)

    def _weights(self, people: People, near: Ranking | None = None) -> Matrix:
        if self.k:
            return super()._weights(people, near)
        # Turning the product over and back sorts its columns in linear time.
        reached = (self._given(people) @ self.snapshot.liked_by).tocsc().tocsr()
        return self._weigh(scale_columns(without(reached, people.excluded), self._end))

    def _personal_rows(self, people: People) -> Floats:
        if self.k or len(people) == 1:
            return super()._personal_rows(people)
        return self._layout.rows(self._given(people), people.excluded, self.item_factor)

    def _best_personal(self, people: People, near: Ranking | None, top: int, allowed: Bools) -> Ranking:
        if self.k:
            return super()._best_personal(people, near, top, allowed)
        liked = people.likes.astype(bool)
        far_reaching = (liked @ self._steps) * _LANE_GAIN > self.snapshot.likes.nnz
        light, heavy = np.flatnonzero(~far_reaching), np.flatnonzero(far_reaching)
        parts = [
            super(DiffusionScorer, self)._best_personal(people.take(part), None, top, allowed)
            for part in in_parts(light, (liked @ self.snapshot.degrees.item_likes)[light])
        ]
        if len(heavy):
            many = people.take(heavy)
            scale = self.item_factor * allowed
            parts.append(self._layout.best(self._given(many), many.excluded, many.seen, top, scale))
        return Ranking.join(parts).take(np.argsort(np.concatenate((light, heavy))))

    @cached_property
    def _liked_by(self) -> Sparse:
        return unpacked(self.snapshot.liked_by, drop_ones=True)

    @cached_property
    def _steps(self) -> Ints:
        """How many likes the likers of each item have between them."""
        steps: Ints = self.snapshot.liked_by.astype(bool) @ self.snapshot.degrees.user_likes.astype(np.int64)
        return steps

    @cached_property
    def _layout(self) -> LaneLayout:
        return LaneLayout(self.snapshot, self.ties, self._end, self.theta, self.voice)
