"""The compiled loops that find the best columns of a sparse product, with the conventions of `compiled`."""
# mypy: allow-untyped-decorators

from typing import Any

import numpy as np

from graphrec.kernels.compiled import (
    LAST_PLACE,
    NO_FLOOR,
    Array,
    Sparse,
    add_row,
    count_steps,
    finish,
    helper,
    keep_best,
    kernel,
    key_of,
    score_of,
)
from graphrec.kernels.vectors import (
    LANES,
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

NO_NORM, L1, L2, MAX, MIN = range(5)
CELL = 8
"""A whole row is searched by cells of this many columns, each of which is first judged by its largest."""

_CACHED_COLUMNS = 1 << 18
"""The sums of more columns than this are out of the processor's cache, and are asked for ahead."""
_TINY_BITS, _CLOSE_BITS = 1 << 23, 1 << 17


@helper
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


@helper
def _reached_by(count: int, peaks: Array, folded: Array) -> Any:
    """A high score that `count` of the peaks reach, or else the least positive one. It bisects the bits."""
    size, largest = min(len(peaks), 4 * count + LANES) // LANES, splat(0)
    for chunk in range(size):
        peak = splat(0)
        for member in range(chunk, len(peaks) // LANES, size):
            peak = maximum(peak, load(peaks, member))
        store(folded, chunk, peak)
        largest = maximum(largest, peak)
    low, high = np.int64(_TINY_BITS), np.int64(np.float32(largest_lane(largest)).view(np.int32)) + 1
    while high - low > _CLOSE_BITS:
        middle, reached = (low + high) >> 1, 0
        for chunk in range(size):
            reached += count_lanes(at_least(load(folded, chunk), splat(score_of(middle << 32))))
        low, high = (middle, high) if reached >= count else (low, middle)
    return score_of(low << 32)


@helper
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


@helper
def _add_beside_hubs(
    sums: Array, touched: Array, factors: tuple[Sparse, Sparse, Sparse], row: Any, shared: tuple[int, Array]
) -> Any:
    """Add up a row, but only at the hubs' best columns and at those that it reaches without a hub."""
    (left, right, extra), (hub, best) = factors, shared
    size = add_row(sums, touched, np.uint64(0), True, extra, row, np.float32(1))
    for at in range(left[0][row], left[0][row + 1]):
        source = np.int64(left[1][at])
        if right[0][source + 1] - right[0][source] <= hub:
            size = add_row(sums, touched, size, True, right, source, np.float32(1))
    for column in best:
        touched[size] = column
        size += np.uint64(sums[column] == 0)
    for at in range(size):
        sums[touched[at]] = 0

    add_row(sums, touched, size, False, extra, row, np.float32(1))
    for at in range(left[0][row], left[0][row + 1]):
        source, weight = np.int64(left[1][at]), left[2][at]
        first, last = np.int64(right[0][source]), np.int64(right[0][source + 1])
        if last - first <= hub:
            add_row(sums, touched, size, False, right, source, weight)
            continue
        for place in range(size):
            column, low, span = touched[place], first, last - first
            while span > 1:
                low += (span >> 1) * (right[1][low + (span >> 1)] <= column)
                span -= span >> 1
            if right[1][low] == column:
                sums[column] += weight * right[2][low] if len(right[2]) else weight
    return size


@kernel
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
    shared: tuple[int, Array],
    scratch: tuple[Array, Array, Array, Array, Array, Array],
    keys: Array,
) -> None:
    """For each row of `(dense + extra + left @ right) * scale`, the keys of the best unbanned columns.

    `sizes`, unless empty, holds the rows' and the columns' set sizes, and turns overlaps into Jaccard
    indexes. `norm` holds a kind, and room for each row's norm, in which a negative scale counts as positive.
    `shared` holds the length past which a row of `right` is a hub, and the best columns of the hubs that all
    these rows pass, if they do. The scale and the sums are padded to whole vectors of cells.
    The sums start and end as zeros.
    """
    sums, peaks, folded, touched, every, pool = scratch
    norm_kind, norms = norm
    summed = norm_kind != NO_NORM and norm_kind != MAX
    sweep_gain = 1 if summed else 8
    width, count, room = len(every), keys.shape[1], np.uint64(len(pool) - LANES)
    for row in range(len(keys)):
        start, end = left[0][row], left[0][row + 1]
        steps = count_steps(right, left[1], start, end)
        # Past some density it is quicker to sweep all columns by vectors than to note the touched ones.
        sparse = len(shared[1]) > 0 or (len(dense) == 0 and steps * sweep_gain < width)
        for at in range(start, end if sparse and width > _CACHED_COLUMNS and not len(shared[1]) else start):
            source = np.int64(left[1][at])
            for entry in range(np.uint64(right[0][source]), np.uint64(right[0][source + 1])):
                prefetch(sums, right[1][entry])
                prefetch(scale, right[1][entry])
        if len(dense):
            for at in range(width):
                sums[at] = dense[row, at]
        if len(shared[1]):
            size = _add_beside_hubs(sums, touched, (left, right, extra), row, shared)
        else:
            size = add_row(sums, touched, np.uint64(0), sparse, extra, row, np.float32(1))
            for at in range(start, end):
                size = add_row(sums, touched, size, sparse, right, np.int64(left[1][at]), left[2][at])
        for at in range(banned[0][row], banned[0][row + 1]):
            sums[banned[1][at]] = 0
        if len(sizes[0]):
            own, others = sizes[0][row], sizes[1]
            for at in range(size):
                sums[touched[at]] /= own + others[touched[at]] - sums[touched[at]]
            for at in range(0 if sparse else width):
                sums[at] /= own + others[at] - sums[at]
        if summed or (sparse and norm_kind == MAX):
            columns, reached = (touched, size) if sparse else (every, np.uint64(width))
            norms[row] = _norm(sums, columns, reached, scale, norm_kind)

        floor, held, filled = NO_FLOOR, np.uint64(0), np.int64(len(sums) // CELL)
        if sparse:  # Each touched column is a cell of its own.
            for at in range(size):
                column = touched[at]
                peaks[at], sums[column] = sums[column] * scale[column], 0
            filled = (np.int64(size) + LANES - 1) // LANES * LANES
            for at in range(np.int64(size), filled):
                peaks[at] = 0
        else:
            largest = _find_peaks(sums, scale, peaks[:filled])
            if norm_kind == MAX:
                norms[row] = largest
        if not sparse or size > 2 * count:
            floor = key_of(_reached_by(count, peaks[:filled], folded), LAST_PLACE) - 1
        for chunk in range(filled // LANES):
            passing = at_least(load(peaks, chunk), splat(score_of(floor + 1)))
            while passing:
                cell = np.uint64(chunk * LANES + first_lane(passing))
                passing &= passing - 1
                for member in range(1 if sparse else CELL):
                    column = touched[cell] if sparse else np.uint32(cell + np.uint64(member * filled))
                    score = peaks[cell] if sparse else sums[column] * scale[column]
                    key = key_of(score, places[column] if len(places) else column)
                    pool[held] = key
                    held += np.uint64(key > floor)
                if held >= room:
                    floor, held = keep_best(pool, np.int64(held), count), np.uint64(count)
        for chunk in range(0 if sparse else len(sums) // LANES):
            store(sums, chunk, splat(0))
        finish(pool, held, keys, row)


@kernel
def read_keys(keys: Array, found: Sparse) -> None:
    """Fill `found` with the places and scores that `keys` holds, each row from its end."""
    ends, places, scores = found
    size = np.uint64(0)
    for row in range(len(keys)):
        for at in range(keys.shape[1]):
            key = keys[row, np.uint64(keys.shape[1] - 1 - at)]
            if not key:
                break
            places[size], scores[size] = ~key, score_of(key)
            size += np.uint64(1)
        ends[row + 1] = size
