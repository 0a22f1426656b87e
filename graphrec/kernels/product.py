"""Picks the best columns of each row of a sparse product, without ever holding the product."""

import threading
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from graphrec.core.arrays import Bools, Floats, Ints, Matrix, empty_matrix, matrix
from graphrec.core.ranking import Ranking, Source
from graphrec.kernels import hubs, top_k
from graphrec.kernels.compiled import Sparse
from graphrec.kernels.vectors import LANES

_NORMS = {"none": top_k.NO_NORM, "l1": top_k.L1, "l2": top_k.L2, "max": top_k.MAX, "min": top_k.MIN}
_NO_FLOATS = np.empty(0, np.float32)
_NO_COLUMNS = np.empty(0, np.uint32)
_of_thread = threading.local()


def unpacked(source: Matrix, drop_ones: bool = False) -> Sparse:
    """A matrix as kernels take it. Keep the result for a large one: `drop_ones` reads all its values."""
    values = source.data.astype(np.float32, copy=False)
    return (
        source.indptr.astype(np.int32, copy=False),
        source.indices.astype(np.int32, copy=False).view(np.uint32),
        _NO_FLOATS if drop_ones and (values == 1).all() else values,
    )


def aligned_zeros(rows: int) -> NDArray[np.float32]:
    """Zeros with `LANES` columns, whose rows start on cache lines."""
    room = np.zeros((rows + 1) * LANES, np.float32)
    skip = -room.ctypes.data % 64 // 4
    return room[skip : skip + rows * LANES].reshape(rows, LANES)


def lent_zeros(rows: int) -> NDArray[np.float32]:
    """The same, kept for this thread, so the caller must leave zeros. New ones would flush the cache."""
    if len(getattr(_of_thread, "zeros", ())) < rows:
        _of_thread.zeros = aligned_zeros(rows)
    zeros: NDArray[np.float32] = _of_thread.zeros[:rows]
    return zeros


@dataclass(frozen=True, eq=False)
class Ties:
    """An order of columns for equal scores, both ways."""

    order: Ints
    places: Ints

    @classmethod
    def by(cls, popularity: Ints) -> "Ties":
        """The more popular column first, and then the lower one."""
        order = np.argsort(-popularity, kind="stable").astype(np.int32)
        places = np.empty(len(order), np.uint32)
        places[order] = np.arange(len(order), dtype=np.uint32)
        return cls(order, places)


@dataclass(frozen=True, eq=False)
class Product:
    """The rows `dense + extra + left @ right`, with zeros where `banned` has an entry.

    `extra`, `left` and `right` hold no negative values. With `sizes`, the set sizes of the rows and of the
    columns, an overlap becomes a Jaccard index.
    """

    banned: Matrix
    left: Matrix | None = None
    right: Sparse | None = None
    extra: Matrix | None = None
    dense: Floats | None = None
    sizes: tuple[Floats, Floats] | None = None

    def best(self, count: int, scale: Floats | Bools, source: Source, ties: Ties | None = None) -> Ranking:
        """Each row's `count` largest positive values after multiplying the columns by `scale`."""
        return ranking_of_keys(self._keys(count, scale, "none", ties)[0], source, ties).head(count)

    def best_unsorted(self, count: int, scale: Floats) -> Matrix:
        """The same values, in no order. `count` must be positive."""
        return _read(self._keys(count, scale, "none")[0], len(scale))

    def best_and_norms(
        self, count: int, scale: Floats, among: Bools, source: Source, norm: str
    ) -> tuple[Ranking, Floats]:
        """The best `among` some columns, and each whole row's l1, l2 or max norm, or `min` positive value."""
        keys, norms = self._keys(count, np.where(among, scale, -scale), norm)
        return ranking_of_keys(keys, source).head(count), norms

    def _keys(
        self, count: int, scale: Floats | Bools, norm: str, ties: Ties | None = None
    ) -> tuple[NDArray[np.int64], Floats]:
        """Each row's best keys and its norm. Rows that pass the same hubs share work, to the same bits."""
        plain = self.dense is None and self.sizes is None and norm in ("none", "max")
        if not (plain and self.left is not None and self.right) or not (
            groups := hubs.rows_by_hubs(self.left, self.right, self.banned, count)
        ):
            return self._summed(count, scale, norm, ties)
        height, width = self.banned.shape
        keys, norms = np.zeros((height, max(1, min(count, width))), np.int64), np.ones(height)
        for rows, steps, spare in groups:
            alone = Product(empty_matrix(1, width), steps, self.right)
            best = alone.best(count + spare, scale, Source.TRUST, ties).positions
            if norm == "max":  # The norm also covers columns that are not to be listed.
                best = np.union1d(best, alone.best(1 + spare, np.abs(scale), Source.TRUST).positions)
            keys[rows], norms[rows] = self._take(rows)._summed(
                count, scale, norm, ties, best.astype(np.uint32)
            )
        rest = np.setdiff1d(np.arange(height), np.concatenate([rows for rows, *_ in groups]))
        keys[rest], norms[rest] = self._take(rest)._summed(count, scale, norm, ties)
        return keys, norms

    def _take(self, rows: Ints) -> "Product":
        left, extra = (None if each is None else each[rows] for each in (self.left, self.extra))
        return Product(self.banned[rows], left, self.right, extra)

    def _summed(
        self, count: int, scale: Floats | Bools, norm: str, ties: Ties | None, shared: Ints = _NO_COLUMNS
    ) -> tuple[NDArray[np.int64], Floats]:
        height, width = self.banned.shape
        nothing = (np.zeros(height + 1, np.int32), _NO_COLUMNS, _NO_FLOATS)
        vectors = width // (LANES * top_k.CELL) + 1
        sums, padded = lent_zeros(top_k.CELL * vectors).ravel(), aligned_zeros(top_k.CELL * vectors).ravel()
        padded[:width] = scale
        keys = np.zeros((height, max(1, min(count, width))), np.int64)
        norms = np.ones(height)
        sizes = self.sizes or (_NO_FLOATS, _NO_FLOATS)
        top_k.best_of_product(
            nothing if self.left is None else unpacked(self.left),
            self.right or nothing,
            nothing if self.extra is None else unpacked(self.extra),
            _floats(np.empty((0, 0)) if self.dense is None else self.dense),
            unpacked(self.banned),
            padded,
            _NO_COLUMNS if ties is None else np.resize(ties.places, len(sums)),
            (_floats(sizes[0]), _floats(sizes[1])),
            (_NORMS[norm], norms),
            (hubs.HUB, shared),
            (
                sums,
                np.empty(len(sums), np.float32),
                np.empty(4 * keys.shape[1] + LANES, np.float32),
                np.empty(width + 1, np.uint32),
                _every_column(width),
                np.empty(3 * keys.shape[1] + LANES, np.int64),
            ),
            keys,
        )
        return keys, norms


def ranking_of_keys(keys: NDArray[np.int64], source: Source, ties: Ties | None = None) -> Ranking:
    """Sort and decode a kernel's keys."""
    keys.sort(axis=1)
    found = _read(keys, 1)
    return Ranking(
        found.indptr.astype(np.int64),
        found.indices if ties is None else ties.order[found.indices],
        found.data.astype(np.float64),
        np.full(found.nnz, source, np.uint8),
    )


def _read(keys: NDArray[np.int64], width: int) -> Matrix:
    starts = np.zeros(len(keys) + 1, np.int32)
    places, scores = np.empty(keys.size, np.int32), np.empty(keys.size, np.float32)
    top_k.read_keys(keys, (starts, places.view(np.uint32), scores))
    return matrix(scores[: starts[-1]], places[: starts[-1]], starts, width)


@lru_cache(maxsize=8)
def _every_column(width: int) -> NDArray[np.uint32]:
    return np.arange(width, dtype=np.uint32)


def _floats(values: NDArray[Any]) -> NDArray[np.float32]:
    return np.ascontiguousarray(values, np.float32)
