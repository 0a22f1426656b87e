"""EASE, the linear item-to-item model of Steck (2019), over the most liked items."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import ClassVar

import numpy as np
from scipy.linalg import lapack

from graphrec.core.arrays import Floats, Ints, Matrix, keep_entries, matrix, transposed
from graphrec.core.breakdown import Breakdown, ItemSignal
from graphrec.core.ranking import Ranking
from graphrec.core.scorer import Learned, Rules
from graphrec.core.snapshot import Snapshot
from graphrec.core.support import Support
from graphrec.core.user_batch import UserBatch
from graphrec.kernels.dense import add_dense_product, add_sparse_product
from graphrec.kernels.product import Ties, unpacked
from graphrec.methods.method import Method, number
from graphrec.methods.plain import PlainScorer

_CELLS_AT_ONCE = 4_000_000
_DENSE_SHARE = 0.12
"""A user who likes more than this share of the items is quicker to count by dense arithmetic."""


class Ease(Method):
    """EASE: each item's likes are predicted from all other items' by ridge regression.

    Args:
        penalty: The ridge penalty. Sparse data wants less.
        items: How many of the most liked items it covers. Memory is about 24 bytes times its square.

    Example:
        graphrec.Ease(penalty=100).fit(graph).recommend("ana")
    """

    kind = "ease"
    grid: ClassVar = {"penalty": (10, 30, 100, 300, 1000, 3000)}

    penalty: float = number(300.0, 0.01, 1_000_000)
    items: int = number(4000, 1, 12_000, whole=True)

    def scorer(self, snapshot: Snapshot, learned: Learned, rules: Rules) -> "EaseScorer":
        return EaseScorer(snapshot, rules, self.items, self.penalty)


class Head:
    """The most liked items, which are all that an item-to-item model covers."""

    def __init__(self, snapshot: Snapshot, count: int) -> None:
        likes = snapshot.degrees.item_likes
        self._by_likes = Ties.by(likes)
        self.items: Ints = self._by_likes.order[: min(count, int(np.count_nonzero(likes)))]

    def of(self, likes: Matrix) -> Matrix:
        """The likes of these items, with places in `items` as columns."""
        count, places = len(self.items), self._by_likes.places
        kept = keep_entries(likes, places[likes.indices] < count)
        return matrix(kept.data, places[kept.indices], kept.indptr, count)

    def places(self, items: Ints) -> Ints:
        """The place of each item in `items`, or one past their end."""
        return np.minimum(self._by_likes.places[items], len(self.items))

    def strongest(self, own: Matrix, row: int, items: Ints, model: Callable[[Ints, Ints], Floats]) -> Ints:
        """Which of a row's likes `of` these items gives most to each item. `model` takes their places."""
        span = slice(own.indptr[row], own.indptr[row + 1])
        likes, places = own.indices[span], self.places(items)
        if not len(likes):
            return np.full(len(items), -1)
        given = own.data[span, None] * model(likes, places % len(self.items))
        return np.where(places < len(self.items), self.items[likes[given.argmax(axis=0)]], -1)

    def signal(self, own: Matrix, rows: Floats) -> ItemSignal:
        """One user's likes `of` these items, and a model's row for each of them."""
        return ItemSignal(
            "similar items", self.items[own.indices], self.items, own.data[:, None].astype(np.float64) * rows
        )


def co_likes(likes: Matrix) -> Floats:
    """The Gram matrix, items by items."""
    count = likes.shape[1]
    dense = np.diff(likes.indptr) > _DENSE_SHARE * count
    light, heavy = likes[np.flatnonzero(~dense)], np.flatnonzero(dense)
    gram = add_sparse_product(transposed(light), unpacked(light, drop_ones=True), np.zeros((count, count)))
    step = _CELLS_AT_ONCE // max(count, 1)
    for start in range(0, len(heavy), step):
        block = likes[heavy[start : start + step]].astype(np.float64).toarray()
        gram += block.T @ block
    return gram


def regress(gram: Floats, penalty: float | Floats) -> Floats:
    """The ridge regression of each item on the others. It overwrites `gram`.

    Double precision keeps the library's threads out of the single-precision result.
    """
    if not len(gram):
        return gram.astype(np.float32)
    gram[np.diag_indices_from(gram)] += penalty
    factor, _ = lapack.dpotrf(gram.T, overwrite_a=True)
    triangle = lapack.dpotri(factor, overwrite_c=True)[0].T.astype(np.float32)
    weights: Floats = np.add(triangle, triangle.T, order="C")
    weights /= -np.diag(triangle)
    np.fill_diagonal(weights, 0)
    return weights


class EaseScorer(PlainScorer):
    """The model's positive scores. Other items follow by popularity."""

    def __init__(self, snapshot: Snapshot, rules: Rules, items: int, penalty: float) -> None:
        self._head = Head(snapshot, items)
        self._weights = regress(co_likes(self._head.of(snapshot.pooled_likes)), penalty)
        super().__init__(snapshot, rules, self._predictions, self._head.items)

    def breakdown(self, person: UserBatch) -> Breakdown:
        own, counted = self._head.of(person.likes), self._predictions(person)[0] > 0
        signal = self._head.signal(own, self._weights[own.indices] * counted)
        return replace(super().breakdown(person), item_signals=(signal,), unsplit=None)

    def supports(self, people: UserBatch, listed: Ranking) -> Iterator[tuple[Ints, Support]]:
        own = self._head.of(people.likes)

        def strongest_likes(row: int, items: Ints) -> Ints:
            return self._head.strongest(own, row, items, lambda *places: self._weights[np.ix_(*places)])

        yield np.arange(len(people)), Support.labelled(listed, "item", strongest_likes)

    def _predictions(self, people: UserBatch) -> Floats:
        own = self._head.of(people.likes)
        return add_dense_product(own, self._weights, np.zeros(own.shape, np.float32))
