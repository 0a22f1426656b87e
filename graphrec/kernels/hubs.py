"""Finds the rows of a product that pass through the same hubs, and so can share those hubs' best columns.

A column that only the hubs reach has the same sum in all such rows. So each row needs the exact sums of just
the hubs' few best columns, and of those that it reaches in other ways.
"""

from collections import defaultdict

import numpy as np

from graphrec.core.arrays import Ints, Matrix, keep_entries
from graphrec.kernels.compiled import Sparse

HUB = 4096
"""A row of the right factor with more entries than this is a hub."""

_FEWEST_ROWS = 4
_FEWEST_SPARE = 16


def rows_by_hubs(left: Matrix, right: Sparse, banned: Matrix, count: int) -> list[tuple[Ints, Matrix, int]]:
    """Groups of rows, each with its steps to the hubs as one row, and the most columns that a row bans."""
    starts, columns = right[0], right[1]
    if left.shape[0] < _FEWEST_ROWS or len(columns) <= HUB:
        return []
    is_hub = starts[1:].take(left.indices) - starts.take(left.indices) > HUB
    if not is_hub.any():
        return []
    steps, groups = keep_entries(left, is_hub), defaultdict(list)
    spare = 2 ** np.ceil(np.log2(np.maximum(np.diff(banned.indptr), _FEWEST_SPARE))).astype(np.int64)
    for row in np.flatnonzero((np.diff(steps.indptr) > 0) & (4 * (count + spare) <= HUB)).tolist():
        span = slice(steps.indptr[row], steps.indptr[row + 1])
        groups[steps.indices[span].tobytes(), steps.data[span].tobytes(), int(spare[row])].append(row)
    shared = [
        (np.array(rows), steps[rows[:1]], key[2]) for key, rows in groups.items() if len(rows) >= _FEWEST_ROWS
    ]
    # A hub's entry for a column is found by bisection.
    return [
        group
        for group in shared
        if all(
            (np.diff(columns[starts[hub] : starts[hub + 1]].view(np.int32)) > 0).all()
            for hub in group[1].indices
        )
    ]
