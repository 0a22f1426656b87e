"""Raw edges, and pairs of positions as single numbers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from graphrec.core.arrays import Floats, Ints, Matrix, matrix, row_of_entries, unknown
from graphrec.schema import Relation, Schema


@dataclass(frozen=True)
class Edges:
    """Relationships of one type, by position, in any order and with repeats. Position -1 is left out.

    `values` are ratings, counts or strengths of trust, with NaN where an edge has none. `times` are seconds
    since 1970, with NaN likewise. `weight` is what the type counts for, and `relation` says what an
    interaction means.
    """

    sources: Ints
    targets: Ints
    values: Floats | None = None
    times: Floats | None = None
    weight: float = 1.0
    relation: Relation = Schema.ratings[0]


def gather(batches: Sequence[Edges], width: int, loops: bool = True) -> tuple[Ints, Floats, Floats, Ints]:
    """Each edge's pair, its value, its time, and the number of its batch."""
    kept = [(e.sources >= 0) & (e.targets >= 0) & (loops | (e.sources != e.targets)) for e in batches]
    sizes = np.array([np.count_nonzero(keep) for keep in kept], np.int64)

    def joined(columns: Sequence[Floats | None]) -> Floats:
        if all(column is None for column in columns):
            return unknown(int(sizes.sum()))
        given = zip(columns, kept, sizes, strict=True)
        return np.concatenate(
            [unknown(n) if c is None else c[keep] for c, keep, n in given], dtype=np.float64
        )

    ends = zip(batches, kept, strict=True)
    pairs = [edges.sources[keep].astype(np.int64) * width + edges.targets[keep] for edges, keep in ends]
    return (
        np.concatenate([np.empty(0, np.int64), *pairs]),
        joined([edges.values for edges in batches]),
        joined([edges.times for edges in batches]),
        np.arange(len(batches), dtype=np.int32).repeat(sizes),
    )


def pairs_of(edges: Matrix) -> Ints:
    """The pair of each entry: its row times the width, plus its column."""
    return row_of_entries(edges.indptr).astype(np.int64) * edges.shape[1] + edges.indices


def moved_pairs(pairs: Ints, rows: Ints, columns: Ints) -> Ints:
    """The pairs after each row and each column has gone to a new position."""
    row, column = np.divmod(pairs, max(len(columns), 1))
    moved: Ints = rows[row].astype(np.int64) * len(columns) + columns[column]
    return moved


def moved(edges: Matrix, rows: Ints, columns: Ints) -> Matrix:
    """The matrix with its rows and columns at new positions."""
    return matrix_of(moved_pairs(pairs_of(edges), rows, columns), edges.data, *edges.shape)


def run_starts(keys: Ints) -> Ints:
    """Where each run of equal keys starts. No key is negative."""
    return np.flatnonzero(np.append(keys[:1] >= 0, keys[1:] != keys[:-1]))


def matrix_of(pairs: Ints, values: Floats, height: int, width: int, merge: np.ufunc = np.fmax) -> Matrix:
    """A matrix of these pairs. One that is repeated has its largest value, or what `merge` gives."""
    if not (pairs[1:] > pairs[:-1]).all():
        order = np.argsort(pairs)
        pairs, values = pairs[order], values[order]
        del order
        first = run_starts(pairs)
        pairs, values = pairs[first], merge.reduceat(values, first)
    starts = np.searchsorted(pairs, np.arange(height + 1) * max(width, 1))
    return matrix(values, pairs % max(width, 1), starts, width)
