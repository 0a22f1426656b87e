"""The compiled loop that finds each user's best items under `auto`, with the conventions of `compiled`.

Items go by their place in the top-k index.
"""
# mypy: allow-untyped-decorators

from typing import Any

import numpy as np

from graphrec.core.ranking import Source
from graphrec.kernels.compiled import (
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
    add,
    at_least,
    first_lane,
    largest_lane,
    load,
    maximum,
    multiply,
    splat,
    store,
)

SOURCES = 4
"""A key's place is the item's place times this, plus its source."""

_TRUST, _RATINGS, _POPULAR = int(Source.TRUST), int(Source.RATINGS), int(Source.POPULAR)
_ZERO, _LARGEST, _INFINITY = np.float32(0), np.finfo(np.float32).max, np.float32(np.inf)
_SLACK = np.float32(0.9999)
SWEEP_GAIN = 12
"""A sweep passes about this many items in the time of one step of a sparse product."""

BUCKETS = 1 << 15
_FEWEST_EXACT = 2048


@helper
def _item_key(item: Any, sums: Array, own: Array, values: Array, priors: int) -> Any:
    trust, ratings, dense = sums[0, item], sums[1, item], sums[2, item]
    base, power = trust + ratings, _ZERO
    for term in range(np.uint64(priors)):
        base += own[term] * values[item, term]
    for term in range(np.uint64(priors), np.uint64(len(own))):
        power += own[term] * values[item, term]
    ratings += max(dense, _ZERO)
    base = base + dense if dense >= 0 else base * (base / (base - dense))
    source = _POPULAR if trust + ratings == 0 else _TRUST if trust >= ratings else _RATINGS
    return key_of(base * np.exp(power), item * SOURCES + source)


@helper
def _bound_tiers(own: Array, low: Array, high: Array, priors: int, bounds: Array) -> None:
    """For each tier, the largest sum of priors, and one over the largest factor."""
    for tier in range(bounds.shape[1]):
        bounds[0, tier] = bounds[1, tier] = 0
    for term in range(len(own)):
        weight, sums = own[term], bounds[np.int64(term >= priors)]
        extreme = high[term] if weight > 0 else low[term]
        for tier in range(len(sums)):
            sums[tier] += weight * extreme[tier]
    for tier in range(bounds.shape[1]):
        bounds[1, tier] = np.exp(-bounds[1, tier]) * _SLACK


@helper
def _bar(floor: Any, bounds: Array, tier: Any) -> Any:
    """The least personal part that could lift an item of this tier over `floor`."""
    return score_of(floor) * bounds[1, tier] - bounds[0, tier]


@helper
def _lowest_bar(floor: Any, bounds: Array, first: Any) -> Any:
    lowest = _LARGEST
    for tier in range(first, bounds.shape[1]):
        lowest = min(lowest, _bar(floor, bounds, tier))
    return lowest


@helper
def _high_sum(sums: Array, chunks: tuple[Any, Any]) -> Any:
    """A sum that a few dozen of these buckets reach: the least of each lane's largest."""
    largest = splat(0)
    for chunk in range(chunks[0], chunks[1]):
        largest = maximum(largest, add(load(sums[0], chunk), load(sums[1], chunk)))
    return -largest_lane(multiply(largest, splat(-1)))


@helper
def _add_folded(sums: Array, given: Sparse, source: Any, weight: Any, fold: tuple[Any, Any]) -> None:
    """Add a multiple of a row. Items from `fold[0]` on go to the bucket that the mask `fold[1]` picks."""
    (edge, mask), buckets = fold, np.uint64(len(sums) - BUCKETS)
    for at in range(np.uint64(given[0][source]), np.uint64(given[0][source + 1])):
        item = np.uint64(given[1][at])
        slot = item if item < edge else buckets + (item & mask)
        sums[slot] += weight * given[2][at] if len(given[2]) else weight


@helper
def _unfold(
    channels: Any, row: Any, fold: tuple[Any, Any], span: tuple[Any, Any], sums: Array, noted: Array
) -> Any:
    """Add up and note the items whose bucket's sum is in `span`. No item has more than its bucket."""
    (weights, givers, from_trust), (edge, mask) = channels, fold
    size, buckets = 0, np.uint64(sums.shape[1] - BUCKETS)
    for channel in range(len(weights)):
        (offsets, sources, amounts), (starts, items, values) = weights[channel], givers[channel]
        target = sums[np.int64(channel >= from_trust)]
        for at in range(offsets[row], offsets[row + 1]):
            source = np.int64(sources[at])
            for entry in range(np.uint64(starts[source]), np.uint64(starts[source + 1])):
                item = np.uint64(items[entry])
                total = sums[0, buckets + (item & mask)] + sums[1, buckets + (item & mask)]
                if (total >= span[0]) & (total < span[1]) & (item >= edge):
                    target[item] += amounts[at] * values[entry] if len(values) else amounts[at]
                    noted[size] = item
                    size += 1
    return size


@kernel
def best_items(
    channels: tuple[tuple[Sparse, ...], tuple[Sparse, ...], int],
    dense: Array,
    item_terms: tuple[Array, Array, int],
    tiers: tuple[Array, Array, Array],
    seen: Sparse,
    scratch: tuple[Array, Array, Array, Array, Array],
    keys: Array,
) -> None:
    """The keys of each user's best items, without working out most items' priors and factors.

    `channels` has the left and the right sides of the sparse products, and how many of them are from trust.
    `dense` has the dense models' scores of the first items. `item_terms` has each user's strengths and
    exponents in a row, each item's matching values in a row, and how many of those are priors. A tier is a
    run of whole vectors of items, given by its start and by the least and largest of each value. `scratch`
    holds three rows of zeros that end in `BUCKETS`, two rows for the tiers, a flag of 1 for a listable item,
    room for keys, and room for one item in `SWEEP_GAIN`. The zeros are zeros again at the end.

    The sums of a large catalogue do not fit the processor's cache. So where a user reaches few items, all but
    the first are added up in a few buckets, and one by one only if their bucket could lift them.
    """
    (weights, givers, from_trust), (strengths, values, priors) = channels, item_terms
    (sums, bounds, allowed, pool, noted), (starts, low, high) = scratch, tiers
    by_trust, by_ratings, by_dense = sums[0], sums[1], sums[2]
    count, room, last = keys.shape[1], len(pool) - LANES, len(starts) - 1
    head = 0
    while head < last and starts[head] * LANES < max(dense.shape[1], _FEWEST_EXACT):
        head += 1
    for row in range(len(keys)):
        steps, own, buckets = 0, strengths[row], LANES
        for channel in range(len(weights)):
            offsets, sources, _ = weights[channel]
            steps += count_steps(givers[channel], sources, offsets[row], offsets[row + 1])
        while buckets < min(4 * steps, BUCKETS):
            buckets *= 2
        folds = (starts[last] - starts[head]) * LANES > steps * SWEEP_GAIN
        fold = np.uint64(starts[head] * LANES), np.uint64(buckets - 1)
        for channel in range(len(weights)):
            (offsets, sources, amounts), given = weights[channel], givers[channel]
            target = by_trust if channel < from_trust else by_ratings
            for at in range(offsets[row], offsets[row + 1]):
                if folds:
                    _add_folded(target, given, np.int64(sources[at]), amounts[at], fold)
                else:
                    add_row(target, sources, np.uint64(0), False, given, np.int64(sources[at]), amounts[at])
        for at in range(seen[0][row], seen[0][row + 1]):
            allowed[seen[1][at]] += 2
        for at in range(dense.shape[1]):
            by_dense[at] = dense[row, at]
        _bound_tiers(own, low, high, priors, bounds)

        floor, held, tier, rest, size = NO_FLOOR, 0, 0, _ZERO, 0
        while tier < last:
            covered = starts[tier] * LANES < dense.shape[1]
            if folds and tier >= head and (tier - head) % 8 == 0:
                rest = _lowest_bar(floor, bounds, tier)
                if rest > 0:
                    break
                if tier == head:
                    size = _unfold(channels, row, fold, (_ZERO, _INFINITY), sums, noted)
            bar = _bar(floor, bounds, tier)
            for chunk in range(starts[tier], starts[tier + 1]):
                personal = add(load(by_trust, chunk), load(by_ratings, chunk))
                if covered:
                    personal = add(personal, maximum(load(by_dense, chunk), splat(0)))
                passing = at_least(personal, splat(bar))
                while passing:
                    item = chunk * LANES + first_lane(passing)
                    passing &= passing - 1
                    if allowed[item] == 1:
                        pool[held] = _item_key(item, sums, own, values, priors)
                        held += pool[held] > floor
                store(by_trust, chunk, splat(0))
                store(by_ratings, chunk, splat(0))
                if held >= room:
                    floor, held = keep_best(pool, held, count), count
                    bar = _bar(floor, bounds, tier)
            tier += 1

        # Only the sparse products can lift the remaining items. The fullest buckets raise the bar first.
        chunks, ceiling = (starts[last], starts[last] + buckets // LANES), _INFINITY
        least = max(rest, _high_sum(sums, chunks)) if folds and tier == head else rest
        while tier < last and least < ceiling:
            if tier == head:
                size = _unfold(channels, row, fold, (least, ceiling), sums, noted)
            for at in range(size):
                item = np.int64(noted[at])
                if by_trust[item] + by_ratings[item] >= rest and allowed[item] == 1:
                    pool[held] = _item_key(item, sums, own, values, priors)
                    held += pool[held] > floor
                    if held >= room:
                        floor, held = keep_best(pool, held, count), count
                by_trust[item] = by_ratings[item] = 0
            if held >= count:
                floor, held = keep_best(pool, held, count), count
            ceiling, rest = least, max(rest, _lowest_bar(floor, bounds, tier))
            least = rest
        for chunk in range(chunks[0], chunks[1] if folds else 0):
            store(by_trust, chunk, splat(0))
            store(by_ratings, chunk, splat(0))

        for at in range(seen[0][row], seen[0][row + 1]):
            allowed[seen[1][at]] -= 2
        finish(pool, held, keys, row)
    for at in range(dense.shape[1]):
        by_dense[at] = 0
