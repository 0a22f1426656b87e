"""A sparse item-to-item model of the whole catalogue.

Each item's likes are predicted from those of its nearest items, by non-negative ridge regression: SLIM with
feature selection (Ning and Karypis, 2011). Unlike plain similarities, near-duplicates share one vote.
"""

from functools import partial

import numpy as np

from graphrec.core.arrays import Ints, Matrix, matrix, row_of_entries, transposed, with_values
from graphrec.core.memo import Arrays, remembered
from graphrec.core.ranking import Ranking, Source
from graphrec.core.snapshot import Snapshot
from graphrec.kernels.auto_regression import regress_on_neighbours
from graphrec.kernels.product import Product, unpacked
from graphrec.kernels.vectors import LANES
from graphrec.methods.auto.bounds import capped, in_steps
from graphrec.methods.base import damping
from graphrec.methods.blocks import map_blocks, split

NEIGHBOURS = 64
"""The most items that one is predicted from. A multiple of `LANES`."""
NEIGHBOURS_PER_LIKE = 8
"""An item with few likes has fewer, so that the model grows with the likes."""
PENALTY = 3.0
SWEEPS = 4

_MOST_LIKES = 1500
"""Of someone who likes more items, the rarest count. The work for a user grows with the square of this."""
_COARSE = 4
_ITEMS_AT_ONCE = 16_384  # Each block sets up arrays as long as the catalogue.


def similar_items(snapshot: Snapshot) -> Matrix:
    """Items by items: row `i` holds what a like of `i` gives to each other item. No entry is negative.

    It is computed once for a snapshot, from the likes that count without trust.
    """
    arrays = remembered(snapshot, f"similar items {NEIGHBOURS} {PENALTY}", lambda: _fit(snapshot))
    return matrix(arrays["values"], arrays["columns"], arrays["starts"], len(snapshot.items))


def _fit(snapshot: Snapshot) -> Arrays:
    model = transposed(_weights(snapshot))
    model = capped(model, -model.data)
    return {"values": model.data, "columns": model.indices, "starts": model.indptr}


def _weights(snapshot: Snapshot) -> Matrix:
    """Row `i` holds the weights of the items that `i` is predicted from."""
    degrees, width = snapshot.degrees, len(snapshot.items)
    likes = capped(snapshot.pooled_likes, degrees.item_likes[snapshot.pooled_likes.indices], _MOST_LIKES)
    by_user, by_item = (
        damping(in_steps(counts, _COARSE), 0.25) for counts in (degrees.user_likes, degrees.item_likes)
    )
    likes = with_values(likes, likes.data * by_user[row_of_entries(likes.indptr)] * by_item[likes.indices])
    diagonal = (np.bincount(likes.indices, likes.data**2, width) + PENALTY).astype(np.float32)
    blocks = split(np.arange(width), NEIGHBOURS, _ITEMS_AT_ONCE)
    gram = _gram(likes, blocks)
    weights = np.zeros(gram.nnz, np.float32)

    def regress(items: Ints) -> None:
        scratch = (
            np.full(width, NEIGHBOURS, np.uint8),
            np.zeros((NEIGHBOURS + 1, NEIGHBOURS + LANES), np.float32),
        )
        regress_on_neighbours(unpacked(gram), diagonal, items, SWEEPS, scratch, weights)
        starts = gram.indptr[items[0] : items[-1] + 2]
        own = slice(starts[0], starts[-1])
        weights[own] *= by_item[gram.indices[own]] / by_item[items].repeat(np.diff(starts))

    list(map_blocks(regress, blocks))
    model = with_values(gram, weights)
    model.eliminate_zeros()
    return model


def _gram(likes: Matrix, blocks: list[Ints]) -> Matrix:
    """Each item's nearest. It is the largest thing that `auto` holds, so it is filled in place."""
    liked_by, width = transposed(likes), likes.shape[1]
    room = np.minimum(NEIGHBOURS_PER_LIKE * np.diff(liked_by.indptr).astype(np.int64), NEIGHBOURS).sum()
    values, columns, starts = np.empty(room, np.float32), np.empty(room, np.int32), np.zeros(width + 1, int)
    for items, best in zip(blocks, map_blocks(partial(_nearest, likes, liked_by), blocks), strict=True):
        starts[items + 1] = starts[items[0]] + best.starts[1:]
        own = slice(starts[items[0]], starts[items[-1] + 1])
        values[own], columns[own] = best.scores, best.positions
    return matrix(values[: starts[-1]], columns[: starts[-1]], starts, width)


def _nearest(likes: Matrix, liked_by: Matrix, items: Ints) -> Ranking:
    """The largest entries of these items' rows of the Gram matrix."""
    width, likers = likes.shape[1], liked_by[items]
    themselves = matrix(np.ones(len(items), np.float32), items, np.arange(len(items) + 1), width)
    best = Product(themselves, likers, unpacked(likes)).best(NEIGHBOURS, np.ones(width, bool), Source.RATINGS)
    return best.keep(best.ranks <= NEIGHBOURS_PER_LIKE * np.diff(likers.indptr)[best.rows])
