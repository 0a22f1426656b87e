"""A top-k index: items by popularity, in tiers with bounds, so that few need their whole score."""

from collections.abc import Mapping, Sequence

import numpy as np

from graphrec.core.arrays import Bools, Floats, Ints, Matrix, matrix
from graphrec.core.ranking import Ranking, Source
from graphrec.kernels import auto_scoring
from graphrec.kernels.compiled import Sparse
from graphrec.kernels.product import lent_zeros, ranking_of_keys, unpacked
from graphrec.kernels.vectors import LANES
from graphrec.methods.auto import dense_models
from graphrec.methods.auto.terms import FACTORS, PRIORS, TRENDING, Channel

_TIER_GROWTH = 1.04


class TopKIndex:
    """Finds each user's best items, given items' likes, their values, and what each channel gives them."""

    def __init__(self, likes: Ints, values: Mapping[str, Floats], givers: Sequence[Matrix]) -> None:
        order = np.argsort(-likes, kind="stable")
        if TRENDING in values:  # Trending items stand together, which keeps the other tiers' bounds low.
            rest = order[dense_models.COVERED :]
            rest[:] = rest[np.lexsort((-values[TRENDING][:, rest].sum(axis=0), -likes[rest]))]
        self._order, self.places = order.astype(np.int32), np.argsort(order).astype(np.uint32)
        self._vectors, starts = -(-len(order) // LANES), [0]
        while starts[-1] < self._vectors:
            starts.append(min(self._vectors, int(starts[-1] * _TIER_GROWTH) + 1))
        self._priors = sum(len(values[name]) for name in PRIORS if name in values)
        self._names = [name for name in (*PRIORS, *FACTORS) if name in values]
        stacked = np.concatenate([values[name] for name in self._names])[:, order]
        self._items = np.ascontiguousarray(stacked.T)
        edges = np.array(starts)
        low, high = (each.reduceat(stacked, edges[:-1] * LANES, axis=1) for each in (np.minimum, np.maximum))
        self._tiers = edges, np.ascontiguousarray(low), np.ascontiguousarray(high)
        distinct = {id(each): each for each in givers}
        placed = {key: unpacked(self._placed(each), drop_ones=True) for key, each in distinct.items()}
        self.givers: tuple[Sparse, ...] = tuple(placed[id(each)] for each in givers)
        """Each channel's matrix, with places for columns."""

    def best(
        self,
        weights: Sequence[Matrix],
        dense: Floats,
        strengths: Mapping[str, Floats],
        seen: Matrix,
        top: int,
        allowed: Bools,
    ) -> Ranking:
        """`weights` has a matrix for each channel, and `dense` the dense models' scores."""
        keys = np.zeros((seen.shape[0], max(1, min(top, len(allowed)))), np.int64)
        flags = np.zeros(self._vectors * LANES, np.uint8)
        flags[: len(allowed)] = 1
        flags[self.places[np.flatnonzero(~allowed)]] = 0
        scratch = (
            lent_zeros(3 * (self._vectors + auto_scoring.BUCKETS // LANES)).reshape(3, -1),
            np.empty((2, len(self._tiers[0]) - 1), np.float32),
            flags,
            np.empty(2 * keys.shape[1] + LANES, np.int64),
            np.empty(len(flags) // auto_scoring.SWEEP_GAIN + 1, np.uint32),
        )
        auto_scoring.best_items(
            (tuple(map(unpacked, weights)), self.givers, int(Channel.RATINGS)),
            dense,
            (np.concatenate([strengths[name] for name in self._names]).T.copy(), self._items, self._priors),
            self._tiers,
            unpacked(self._placed(seen)),
            scratch,
            keys,
        )
        found = ranking_of_keys(keys, Source.POPULAR)
        places, sources = np.divmod(found.positions, auto_scoring.SOURCES)
        return Ranking(found.starts, self._order[places], found.scores, sources.astype(np.uint8))

    def _placed(self, source: Matrix) -> Matrix:
        return matrix(source.data, self.places[source.indices].view(np.int32), source.indptr, source.shape[1])
