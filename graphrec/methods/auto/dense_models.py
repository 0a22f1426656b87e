"""Dense item-to-item models of the most liked items: EASE for close ties, low-rank filters for tastes.

Unlike the sparse model they can count against an item, which pays where most people know the same items.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from graphrec.core.arrays import Floats, Ints, Matrix, empty_matrix, matrix, with_values
from graphrec.core.breakdown import ItemSignal
from graphrec.core.memo import Arrays, remembered
from graphrec.core.snapshot import Snapshot
from graphrec.kernels.dense import add_dense_product
from graphrec.methods.auto.terms import DENSE, EASE, RANKS, TASTES
from graphrec.methods.base import damping
from graphrec.methods.ease import Head, co_likes, regress

COVERED = 2000

_PENALTY, _PENALTY_GROWTH = 13.0, 0.6
"""EASE's penalty for an item is this much, times this power of the item's entry on the Gram diagonal."""
_BY_ITEM = 0.3
_DIRECTIONS = 96
_ROUNDS = 8
_NOISE = 1e-12
"""Rounding leaves this much between unrelated items, which must not pass for a personal reason."""


class DenseModels:
    """The models among `names`, over the `COVERED` most liked items.

    `strengths`, below, holds for each model a row for each of its terms, and a column for each user.
    """

    def __init__(self, snapshot: Snapshot, names: Collection[str]) -> None:
        self.head = Head(snapshot, COVERED)
        wanted = [name for name in DENSE if name in names]
        self._arrays = remembered(
            snapshot, f"dense item models {COVERED} {wanted}", lambda: _fit(snapshot, self.head, wanted)
        )

    def scores(self, likes: Matrix, strengths: Mapping[str, Floats]) -> Floats:
        """What each row of likes gives to each covered item."""
        return self._through(self.head.of(likes), strengths)

    def signal(self, likes: Matrix, name: str, strengths: Floats, scale: Floats) -> ItemSignal:
        """One user's scores from one model, times `scale`, split over their likes."""
        own = self.head.of(likes)
        each = matrix(np.ones(own.nnz, np.float32), own.indices, np.arange(own.nnz + 1), own.shape[1])
        rows = self._through(each, {name: np.repeat(strengths, own.nnz, axis=1)})
        return replace(self.head.signal(own, rows * scale), name=name)

    def strongest_likes(self, likes: Matrix, strengths: Mapping[str, Floats]) -> Callable[[int, Ints], Ints]:
        """Finds which of a row's likes gives most to each of some items."""
        arrays, own = self._arrays, self.head.of(likes)

        def model(row: int, sources: Ints, targets: Ints) -> Floats:
            given = np.zeros((len(sources), len(targets)))
            if TASTES in strengths:
                filters = strengths[TASTES][:, row] @ arrays["filters"]
                given += (arrays["into"][sources] * filters) @ arrays["back"][:, targets]
            if EASE in strengths:
                given += strengths[EASE][0, row] * arrays["ease"][sources[:, None], targets]
            return given

        return lambda row, items: self.head.strongest(own, row, items, partial(model, row))

    def _through(self, own: Matrix, strengths: Mapping[str, Floats]) -> Floats:
        arrays = self._arrays
        scores = np.zeros(own.shape, np.float32)
        if TASTES in strengths:
            filters = sum(map(np.outer, strengths[TASTES], arrays["filters"]))
            scores[:] = (own @ arrays["into"] * filters) @ arrays["back"]
        given, ease = empty_matrix(*own.shape), scores
        if EASE in strengths:
            given = with_values(own, own.data * np.repeat(strengths[EASE][0], np.diff(own.indptr)))
            ease = arrays["ease"]
        return add_dense_product(given, ease, scores, _NOISE)


def _fit(snapshot: Snapshot, head: Head, names: list[str]) -> Arrays:
    arrays: dict[str, Floats] = {}
    likes = head.of(snapshot.pooled_likes)
    voice = np.repeat(damping(snapshot.degrees.user_likes, 0.25), np.diff(likes.indptr))
    gram = co_likes(with_values(likes, likes.data * voice))
    if TASTES in names:
        scale = damping(snapshot.degrees.item_likes[head.items], _BY_ITEM)[:, None]
        strengths, directions = _main_directions(gram, scale)
        arrays["into"], arrays["back"] = directions * scale, (directions / scale).T
        arrays["filters"] = np.stack([_filter(strengths, rank) for rank in RANKS])
    if EASE in names:
        arrays["ease"] = regress(gram, _PENALTY * np.maximum(np.diag(gram), 0.1) ** _PENALTY_GROWTH)
    return arrays


def _main_directions(gram: Floats, scale: Floats) -> tuple[Floats, Floats]:
    """The leading eigenvalues, largest first, and eigenvectors of the scaled matrix, by iteration."""

    def times(vectors: Floats) -> Floats:
        return scale * (gram @ (scale * vectors))

    basis = times(np.eye(len(gram), min(len(gram), _DIRECTIONS)))
    for _ in range(_ROUNDS // 2):
        basis = np.linalg.qr(times(times(basis)))[0]
    strengths, turn = np.linalg.eigh(basis.T @ times(basis))
    return np.maximum(strengths[::-1], 0), basis @ turn[:, ::-1]


def _filter(strengths: Floats, rank: int) -> Floats:
    """A soft cut after about `rank` directions. A hard one would jump when two of them swap places."""
    cut = strengths[min(rank, len(strengths) * 2 // 3)] if len(strengths) else 0
    return strengths**8 / (strengths**8 + cut**8 + 1e-12)
