"""The compiled loops. They take plain arrays, allocate nothing, and release the GIL.

They share one file because numba's cache misses edits to a callee in another. A sparse matrix is a tuple
of row starts, unsigned columns and values, and empty values stand for ones. A block of lanes has one
column for each of `LANES` users, so that one vector operation serves them all.

A candidate is one 64-bit key: the bits of its positive float32 score, then its place in the order of ties,
reversed. A larger key is a better candidate, and 0 is none. Sums run in column order, without fused or
reordered arithmetic, so the sparse kernel and the lanes give the same bits.
"""
# mypy: allow-untyped-decorators

from typing import Any, TypeAlias

import numpy as np
from numba import njit
from numpy.typing import NDArray

from graphrec.algorithms.vectors import (
    LANES,
    add,
    at_least,
    count_lanes,
    first_lane,
    largest_lane,
    load,
    maximum,
    multiply,
    prefetch,
    splat,
    store,
)

Array: TypeAlias = NDArray[Any]
Sparse: TypeAlias = tuple[Array, Array, Array]

LAST_PLACE = 0xFFFFFFFF
NO_NORM, L1, L2, MAX, MIN = range(5)
CELL = 8
"""A whole row is searched by cells of this many columns, each of which is first judged by its largest."""

_NO_FLOOR = (1 << 32) - 1
_TOLERANCE = 1e-6
_TINY = np.finfo(np.float32).tiny
_TINY_BITS, _CLOSE_BITS = 1 << 23, 1 << 17

_compiled = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_kernel = njit(cache=True, **_compiled)
_helper = njit(no_cpython_wrapper=True, forceinline=True, _nrt=False, **_compiled)


@_helper
def _key(score: Any, place: Any) -> Any:
    return (np.int64(np.float32(score).view(np.int32)) << 32) | (LAST_PLACE - np.int64(place))


@_helper
def _score_of(key: Any) -> Any:
    return np.int32(key >> 32).view(np.float32)


@njit(no_cpython_wrapper=True, _nrt=False, **_compiled)
def _keep_best(pool: Array, size: int, count: int) -> Any:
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


@_helper
def _finish(pool: Array, size: Any, keys: Array, row: Any) -> None:
    count = keys.shape[1]
    if size > count:
        _keep_best(pool, np.int64(size), count)
    for at in range(min(np.int64(size), count)):
        keys[row, at] = pool[at]


@_helper
def _add_row(sums: Array, touched: Array, size: Any, track: bool, rows: Sparse, row: Any, weight: Any) -> Any:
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


@_helper
def _steps(rows: Sparse, picks: Array, start: Any, end: Any) -> Any:
    """How many entries the picked rows have. Their first ones are fetched meanwhile."""
    steps = 0
    for at in range(np.uint64(start), np.uint64(end)):
        first = rows[0][picks[at]]
        prefetch(rows[1], first)
        prefetch(rows[1], first + 16)
        steps += rows[0][picks[at] + np.uint32(1)] - first
    return steps


@_helper
def _find_peaks(sums: Array, scale: Array, peaks: Array) -> Any:
    """Put each cell's largest scaled sum in `peaks`, and return the largest magnitude of all.

    Cell `c` has the columns `c`, `c + len(peaks)` and so on, which parts the neighbours in id.
    """
    stride, largest = len(peaks) // LANES, splat(0)
    for chunk in range(stride):
        peak = splat(0)
        for member in range(CELL):
            value = multiply(load(sums, chunk + member * stride), load(scale, chunk + member * stride))
            peak = maximum(peak, value)
            largest = maximum(largest, maximum(value, multiply(value, splat(-1))))
        store(peaks, chunk, peak)
    return largest_lane(largest)


@_helper
def _reached_by(count: int, peaks: Array, largest: Any, folded: Array) -> Any:
    """A high score that `count` of the peaks reach, or else the least positive one. It bisects the bits."""
    size = min(len(peaks), 4 * count + LANES) // LANES
    for chunk in range(size):
        peak = splat(0)
        for member in range(chunk, len(peaks) // LANES, size):
            peak = maximum(peak, load(peaks, member))
        store(folded, chunk, peak)
    low, high = np.int64(_TINY_BITS), np.int64(np.float32(largest).view(np.int32)) + 1
    while high - low > _CLOSE_BITS:
        middle, reached = (low + high) >> 1, 0
        for chunk in range(size):
            reached += count_lanes(at_least(load(folded, chunk), splat(_score_of(middle << 32))))
        low, high = (middle, high) if reached >= count else (low, middle)
    return _score_of(low << 32)


@_helper
def _norm(sums: Array, touched: Array, size: Any, scale: Array, kind: int) -> float:
    norm = np.inf if kind == MIN else 0.0
    for at in range(size):
        value = np.float64(sums[touched[at]] * abs(scale[touched[at]]))
        if kind == MAX:
            norm = max(norm, value)
        elif kind == MIN:
            norm = min(norm, value if value > 0 else np.inf)
        else:
            norm += value if kind == L1 else value * value
    return norm**0.5 if kind == L2 else norm


@_kernel
def best_of_product(
    left: Sparse,
    right: Sparse,
    extra: Sparse,
    dense: Array,
    banned: Sparse,
    scale: Array,
    places: Array,
    sizes: tuple[Array, Array],
    norm: tuple[int, Array],
    scratch: tuple[Array, Array, Array, Array, Array, Array],
    keys: Array,
) -> None:
    """For each row of `(dense + extra + left @ right) * scale`, the keys of the best unbanned columns.

    `sizes`, unless empty, holds the rows' and the columns' set sizes, and turns overlaps into Jaccard
    indexes. `norm` holds a kind, and room for each row's norm, in which a negative scale counts as positive.
    The scale and the sums are padded to whole vectors of cells. The sums start and end as zeros.
    """
    sums, peaks, folded, touched, every, pool = scratch
    norm_kind, norms = norm
    summed = norm_kind != NO_NORM and norm_kind != MAX
    sweep_gain = 1 if summed else 8 if len(sizes[0]) else 20
    width, count, room = len(every), keys.shape[1], np.uint64(len(pool) - LANES)
    for row in range(len(keys)):
        start, end = left[0][row], left[0][row + 1]
        steps = _steps(right, left[1], start, end)
        # Past some density it is quicker to sweep all columns by vectors than to note the touched ones.
        sparse = len(dense) == 0 and steps * sweep_gain < width
        if len(dense):
            for at in range(width):
                sums[at] = dense[row, at]
        size = _add_row(sums, touched, np.uint64(0), sparse, extra, row, np.float32(1))
        for at in range(start, end):
            size = _add_row(sums, touched, size, sparse, right, np.int64(left[1][at]), left[2][at])
        for at in range(banned[0][row], banned[0][row + 1]):
            sums[banned[1][at]] = 0
        if len(sizes[0]):
            own, others = sizes[0][row], sizes[1]
            for at in range(size):
                sums[touched[at]] /= own + others[touched[at]] - sums[touched[at]]
            for at in range(0 if sparse else width):
                sums[at] /= own + others[at] - sums[at]
        if summed or (sparse and norm_kind == MAX):
            columns, filled = (touched, size) if sparse else (every, np.uint64(width))
            norms[row] = _norm(sums, columns, filled, scale, norm_kind)

        floor, held = _NO_FLOOR, np.uint64(0)
        if sparse:
            for at in range(size):
                column = touched[at]
                key = _key(sums[column] * scale[column], places[column] if len(places) else column)
                sums[column] = 0
                pool[held] = key
                held += np.uint64(key > floor)
                if held >= room:
                    floor, held = _keep_best(pool, np.int64(held), count), np.uint64(count)
        else:
            largest = _find_peaks(sums, scale, peaks)
            if norm_kind == MAX:
                norms[row] = largest
            bar = _reached_by(count, peaks, largest, folded)
            floor = _key(bar, LAST_PLACE) - 1
            for chunk in range(len(peaks) // LANES):
                passing = at_least(load(peaks, chunk), splat(_score_of(floor + 1)))
                while passing:
                    cell = chunk * LANES + first_lane(passing)
                    passing &= passing - 1
                    for member in range(CELL):
                        column = np.uint32(cell + member * len(peaks))
                        key = _key(sums[column] * scale[column], places[column] if len(places) else column)
                        pool[held] = key
                        held += np.uint64(key > floor)
                    if held >= room:
                        floor, held = _keep_best(pool, np.int64(held), count), np.uint64(count)
            for chunk in range(len(sums) // LANES):
                store(sums, chunk, splat(0))
        _finish(pool, held, keys, row)


@_kernel
def read_keys(keys: Array, found: Sparse) -> None:
    """Fill `found` with the places and scores that `keys` holds, each row from its end."""
    ends, places, scores = found
    size = np.uint64(0)
    for row in range(len(keys)):
        for at in range(keys.shape[1]):
            key = keys[row, np.uint64(keys.shape[1] - 1 - at)]
            places[size], scores[size] = ~key, _score_of(key)
            size += np.uint64(key > 0)
        ends[row + 1] = size


@_helper
def _sum_of_rows(block: Array, rows: Sparse, row: Any) -> Any:
    """One row of `rows @ block`."""
    starts, columns, values = rows
    total = splat(0)
    if len(values):
        for at in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            total = add(total, multiply(load(block, columns[at]), splat(values[at])))
    else:
        for at in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            total = add(total, load(block, columns[at]))
    return total


@_kernel
def walk_lanes(arrivals: Sparse, alpha: Any, first: Array, gates: Array, before: Array, after: Array) -> Any:
    """`after = gates * (first + alpha * arrivals @ before)`. Returns a bit for each lane that has settled.

    Empty `gates` are all open. When `after` is `before`, this is a Gauss-Seidel sweep.
    """
    settled = -1
    for node in range(len(after)):
        value = add(load(first, node), multiply(splat(alpha), _sum_of_rows(before, arrivals, node)))
        if len(gates):
            value = multiply(value, load(gates, node))
        settled &= at_least(multiply(load(before, node), splat(1 + _TOLERANCE)), value)
        store(after, node, value)
    return settled


@_helper
def _raised(value: Any, theta: Any) -> Any:
    return value if theta == 1 else value * value if theta == 2 else value**theta


@_kernel
def raise_to(values: Array, theta: Any) -> None:
    """The power that `spread_lanes` takes, to the last bit."""
    for at in range(len(values)):
        values[at] = _raised(values[at], theta)


@_kernel
def spread_lanes(
    likes: Sparse,
    rows: Array,
    liked_by: Sparse,
    shape: tuple[Array, Any, Array],
    cursors: Array,
    block: Array,
) -> None:
    """Diffusion's first step for up to `LANES` rows: `block = (likes[rows] @ liked_by * a) ** theta * b`.

    `shape` is `(a, theta, b)`. The block's last row is scratch.
    """
    before, theta, after = shape
    users = len(block) - 1
    for user in range(users):
        store(block, user, splat(0))
    for lane in range(len(rows)):
        cursors[lane] = likes[0][rows[lane]]
    item = -1
    while item < LAST_PLACE:  # Merges the sorted rows, so that an item's likers are visited once for all.
        following = LAST_PLACE
        store(block, users, splat(0))
        for lane in range(len(rows)):
            at, end = cursors[lane], likes[0][rows[lane] + 1]
            if at < end and likes[1][at] == item:
                block[users, lane] = likes[2][at]
                at = cursors[lane] = at + 1
            if at < end:
                following = min(following, likes[1][at])
        if item >= 0:
            given = load(block, users)
            for at in range(np.uint64(liked_by[0][item]), np.uint64(liked_by[0][item + 1])):
                share = multiply(given, splat(liked_by[2][at])) if len(liked_by[2]) else given
                store(block, liked_by[1][at], add(load(block, liked_by[1][at]), share))
        item = following
    for user in range(users):
        value = multiply(load(block, user), splat(before[user]))
        if theta == 2:
            value = multiply(value, value)
        elif theta != 1:
            store(block, user, value)
            reached = at_least(value, splat(_TINY))
            while reached:
                lane = first_lane(reached)
                reached &= reached - 1
                block[user, lane] = _raised(block[user, lane], theta)
            value = load(block, user)
        store(block, user, multiply(value, splat(after[user])))


@_kernel
def best_of_lanes(
    block: Array,
    likers: Sparse,
    scale: Array,
    rows: Array,
    banned: Sparse,
    scratch: tuple[Array, Array, Array],
    keys: Array,
) -> None:
    """For each lane of `(likers @ block) * scale`, the keys of the best unbanned items.

    Items come in the order of ties, and so do the columns of `banned`, whose `rows` the lanes stand for.
    """
    pools, tallies, floats = scratch
    held, cursors = tallies[0], tallies[1]
    count, room = keys.shape[1], pools.shape[1]
    for lane in range(LANES):
        floats[0, lane] = _TINY if lane < len(rows) else np.inf
        held[lane] = 0
        cursors[lane] = banned[0][rows[min(lane, len(rows) - 1)]]
    bars = load(floats, 0)
    for item in range(len(scale)):
        scores = multiply(_sum_of_rows(block, likers, item), splat(scale[item]))
        passing = at_least(scores, bars)
        if not passing:
            continue
        store(floats, 1, scores)
        while passing:
            lane = first_lane(passing)
            passing &= passing - 1
            at, end = cursors[lane], banned[0][rows[lane] + 1]
            while at < end and banned[1][at] < item:
                at += 1
            cursors[lane] = at
            if at == end or banned[1][at] != item:
                pools[lane, held[lane]] = _key(floats[1, lane], item)
                held[lane] += 1
                if held[lane] == room:
                    # A later item loses a tie, so it has to beat the floor by at least one bit.
                    floats[0, lane] = _score_of(_keep_best(pools[lane], room, count) + (1 << 32))
                    held[lane] = count
        bars = load(floats, 0)
    for lane in range(len(rows)):
        _finish(pools[lane], held[lane], keys, rows[lane])
