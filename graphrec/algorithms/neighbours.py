"""The scorer behind every method that finds similar people and then adds up their likes."""

from abc import ABC, abstractmethod

import numpy as np

from graphrec.algorithms.base import BaseScorer
from graphrec.algorithms.dense import add_sparse_product
from graphrec.algorithms.lane_kernels import raise_to
from graphrec.algorithms.select import Product
from graphrec.core.arrays import Bools, Floats, Matrix, empty_matrix, with_values
from graphrec.core.breakdown import Breakdown, Signal
from graphrec.core.people import People
from graphrec.core.ranking import Ranking, Source
from graphrec.core.scorer import Lists, Rules
from graphrec.core.snapshot import Snapshot


class NeighbourScorer(BaseScorer, ABC):
    """`score[j] = item_factor[j] * sum over the k nearest v of similarity[v] ** theta * voice[v] * B[v, j]`.

    A method supplies the similarity, and the walks that it is made of.
    """

    source = Source.TRUST

    def __init__(self, snapshot: Snapshot, rules: Rules, k: int) -> None:
        super().__init__(snapshot, rules)
        self.k = k
        self.theta = 1.0
        self.voice: Floats = np.ones(len(snapshot.users), np.float32)
        self.item_factor: Floats = np.ones(len(snapshot.items), np.float32)

    @abstractmethod
    def nearest(self, people: People, count: int, among: Bools) -> Ranking:
        """Each user's most similar people."""

    @abstractmethod
    def signals(self, person: People, similarity: Floats, weight: Floats) -> tuple[Signal, ...]:
        """One user's similarities and weights, with the walks behind them."""

    def lists(
        self,
        people: People,
        top: int,
        similar: int = 0,
        *,
        items: Bools | None = None,
        users: Bools | None = None,
    ) -> Lists:
        count = max(self.k if top else 0, similar)
        near = self.nearest(people, count, self.eligible) if count else Ranking.empty(len(people))
        best = (
            self._items(people, near, top, self.allowed_items(items)) if top else Ranking.empty(len(people))
        )
        return Lists(best, self._named(people, near, count, similar, self.allowed_users(users)))

    def rows(self, people: People) -> Floats:
        return self.filled(self._personal_rows(people))

    def breakdown(self, person: People) -> Breakdown:
        everyone = len(self.snapshot.users)
        near = self.nearest(person, everyone, np.ones(everyone, bool))
        similarity = np.bincount(near.positions, near.scores, everyone).astype(np.float64)
        personal = self._personal_rows(person)
        filler = (self.filled(personal) - personal)[0]
        signals = self.signals(person, similarity, self._weights(person).toarray()[0])
        return Breakdown(signals, (), filler / self.item_factor, self.item_factor)

    def _weights(self, people: People, near: Ranking | None = None) -> Matrix:
        """What one like of each neighbour is worth."""
        near = self.nearest(people, self.k, self.eligible) if near is None else near.head(self.k)
        return self._weigh(near.as_matrix(len(self.voice)))

    def _weigh(self, similarities: Matrix) -> Matrix:
        values = similarities.data.astype(np.float32)
        if self.theta != 1:
            raise_to(values, np.float32(self.theta))
        return with_values(similarities, values * self.voice[similarities.indices])

    def _personal_rows(self, people: People) -> Floats:
        sums = add_sparse_product(self._weights(people), self.likes, np.zeros(people.likes.shape, np.float32))
        return sums * self.item_factor

    def _best_personal(self, people: People, near: Ranking | None, top: int, allowed: Bools) -> Ranking:
        product = Product(people.seen, self._weights(people, near), self.likes)
        return product.best(top, self.item_factor * allowed, self.source, self.ties)

    def _items(self, people: People, near: Ranking, top: int, allowed: Bools) -> Ranking:
        best = self._best_personal(people, near, top, allowed)
        short = np.flatnonzero(best.lengths < top)
        if not self.rules.filler or not len(short):
            return best
        few = people.take(short)
        product = Product(empty_matrix(*few.seen.shape), self._weights(few, near.take(short)), self.likes)
        _, least = product.best_and_norms(0, self.item_factor, allowed, self.source, "min")
        return best.with_rows(short, self.filler.complete(best.take(short), least, few.seen, top, allowed))

    def _named(self, people: People, near: Ranking, count: int, similar: int, allowed: Bools) -> Ranking:
        """The nearest who may be named. Lists that this leaves too short are looked for again."""
        if allowed.all():
            return near.head(similar)
        named = near.keep(allowed[near.positions]).head(similar)
        short = np.flatnonzero((named.lengths < similar) & (near.lengths == count))
        if not len(short):
            return named
        return named.with_rows(short, self.nearest(people.take(short), similar, self.eligible & allowed))
