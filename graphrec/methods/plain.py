"""The scorer of a method that gives only scores."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import issparse

from graphrec.core.arrays import Bools, Floats, Ints, Matrix
from graphrec.core.breakdown import Breakdown
from graphrec.core.ranking import Ranking, Source
from graphrec.core.scorer import Lists, Rules
from graphrec.core.snapshot import Snapshot
from graphrec.core.user_batch import UserBatch
from graphrec.errors import GraphrecError
from graphrec.kernels.product import Product, Ties
from graphrec.methods.backfill import least_positive
from graphrec.methods.base import BaseScorer

_CELLS_AT_ONCE = 4_000_000


class PlainScorer(BaseScorer):
    """Ranks the positive scores of a function, and completes short lists with popular items.

    The function gives a column for each of the `covered` items, which are by default all.
    """

    def __init__(
        self,
        snapshot: Snapshot,
        rules: Rules,
        scores: Callable[[UserBatch], ArrayLike | Matrix],
        covered: Ints | None = None,
    ) -> None:
        super().__init__(snapshot, rules)
        self._scores = scores
        self._covered = np.arange(len(snapshot.items), dtype=np.int32) if covered is None else covered

    def lists(
        self,
        people: UserBatch,
        top: int,
        similar: int = 0,
        *,
        items: Bools | None = None,
        users: Bools | None = None,
    ) -> Lists:
        nobody, allowed = Ranking.empty(len(people)), self.allowed_items(items)
        if not (top and len(people)):
            return Lists(nobody, nobody)
        step = max(_CELLS_AT_ONCE // max(len(self._covered), 1), 1)
        parts = np.array_split(np.arange(len(people)), -(-len(people) // step))
        return Lists(Ranking.join([self._best(people.take(part), top, allowed) for part in parts]), nobody)

    def rows(self, people: UserBatch) -> Floats:
        return self.filled(self._personal_rows(people))

    def breakdown(self, person: UserBatch) -> Breakdown:
        personal = self._personal_rows(person)
        backfill = (self.filled(personal) - personal)[0]
        return Breakdown((), (), backfill, np.ones(len(backfill)), unsplit=personal[0])

    def _personal_rows(self, people: UserBatch) -> Floats:
        rows = np.zeros(people.likes.shape, np.float32)
        rows[:, self._covered] = self._positive_scores(people)
        return rows

    def _positive_scores(self, people: UserBatch) -> Floats:
        given, due = self._scores(people), (len(people), len(self._covered))
        rows = np.asarray(given.toarray() if issparse(given) else given, np.float32)
        if rows.shape != due:
            raise GraphrecError(
                f"The method gave scores of shape {rows.shape} where {due} was due. "
                "Return a row for each user of the block, and a column for each item."
            )
        if not rows.max(initial=0) < np.inf:
            raise GraphrecError(
                "The method gave a score that is NaN or infinite. Look for a division by zero."
            )
        return np.ascontiguousarray(np.where(rows > 0, rows, np.float32(0)))

    def _best(self, people: UserBatch, top: int, allowed: Bools) -> Ranking:
        covered, scores = self._covered, self._positive_scores(people)
        product = Product(people.seen[:, covered], dense=scores)
        best = product.best(top, allowed[covered], Source.RATINGS, self._covered_ties)
        best = replace(best, positions=covered[best.positions])
        if (unrated := np.diff(people.likes.indptr) == 0).any():  # Trust is all that they have.
            best.sources[unrated[best.rows]] = Source.TRUST
        return self.completed(best, people, top, allowed, lambda short: least_positive(scores[short]))

    @cached_property
    def _covered_ties(self) -> Ties:
        return Ties.by(-self.ties.places[self._covered].astype(np.int64))
