"""What the compiled loops share. They take plain arrays, allocate nothing, and release the GIL.

A sparse matrix is a tuple of row starts, unsigned columns and values, and empty values stand for ones.

A candidate is one 64-bit key: the bits of its positive float32 score, then its place in the order of ties,
reversed. A larger key is a better candidate, and 0 is none. Sums run in column order, without fused or
reordered arithmetic, so the sparse kernel and the lanes give the same bits.
"""
# mypy: allow-untyped-decorators

from typing import Any, TypeAlias

import numpy as np
from numba import njit
from numpy.typing import NDArray

from graphrec.kernels.vectors import prefetch

Array: TypeAlias = NDArray[Any]
Sparse: TypeAlias = tuple[Array, Array, Array]

LAST_PLACE = 0xFFFFFFFF
NO_FLOOR = (1 << 32) - 1
TINY = np.finfo(np.float32).tiny

_compiled = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
kernel = njit(cache=True, **_compiled)
helper = njit(no_cpython_wrapper=True, forceinline=True, _nrt=False, **_compiled)


@helper
def key_of(score: Any, place: Any) -> Any:
    return (np.int64(np.float32(score).view(np.int32)) << 32) | (LAST_PLACE - np.int64(place))


@helper
def score_of(key: Any) -> Any:
    return np.int32(key >> 32).view(np.float32)


@njit(no_cpython_wrapper=True, _nrt=False, **_compiled)
def keep_best(pool: Array, size: int, count: int) -> Any:
    """Move the `count` largest of `size` keys to the front, and return the least of them: a quickselect."""
    low, high, one = np.uint64(0), np.uint64(size - 1), np.uint64(1)
    target = np.uint64(count - 1)
    while low < high:
        middle = (low + high) >> one
        a, b, c = pool[low], pool[middle], pool[high]
        pivot = max(min(a, b), min(max(a, b), c))
        pool[low if pivot == a else middle if pivot == b else high] = c
        split = low
        for at in range(low, high):
            key = pool[at]
            pool[at] = pool[split]
            pool[split] = key
            split += np.uint64(key > pivot)
        pool[high] = pool[split]
        pool[split] = pivot
        if split == target:
            break
        if split < target:
            low = split + one
        else:
            high = split - one
    return pool[target]


@helper
def finish(pool: Array, size: Any, keys: Array, row: Any) -> None:
    """Put the best of the pool at the end of a row of zeros."""
    count = keys.shape[1]
    if size > count:
        keep_best(pool, np.int64(size), count)
    for at in range(min(np.int64(size), count)):
        keys[row, np.uint64(count - 1 - at)] = pool[at]


@helper
def add_row(sums: Array, touched: Array, size: Any, track: bool, rows: Sparse, row: Any, weight: Any) -> Any:
    """Add a multiple of a row to `sums`, noting the columns that it touches first if `track` is set."""
    starts, columns, values = rows
    start, end = np.uint64(starts[row]), np.uint64(starts[row + 1])
    if track:
        for at in range(start, end):
            column = columns[at]
            before = sums[column]
            after = before + (weight * values[at] if len(values) else weight)
            touched[size] = column
            size += np.uint64((before == 0) & (after != 0))
            sums[column] = after
    elif len(values):
        for at in range(start, end):
            sums[columns[at]] += weight * values[at]
    else:
        for at in range(start, end):
            sums[columns[at]] += weight
    return size


@helper
def count_steps(rows: Sparse, picks: Array, start: Any, end: Any) -> Any:
    """How many entries the picked rows have. Their first ones are fetched meanwhile."""
    steps = 0
    for at in range(np.uint64(start), np.uint64(end)):
        first = rows[0][picks[at]]
        prefetch(rows[1], first)
        prefetch(rows[1], first + 16)
        if len(rows[2]):
            prefetch(rows[2], first)
            prefetch(rows[2], first + 16)
        steps += rows[0][picks[at] + np.uint32(1)] - first
    return steps
