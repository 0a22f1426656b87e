"""Names for array types, and the few sparse-matrix operations that every layer needs."""

from functools import lru_cache
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
if TYPE_CHECKING:
    Matrix: TypeAlias = csr_array[Any, tuple[int, int]]
else:
    Matrix = csr_array

_FEW_ENTRIES = 1000


def row_starts(lengths: Ints | Bools, dtype: type[np.integer[Any]] = np.int64) -> Ints:
    """Where each row starts, and the last one ends, given the rows' lengths."""
    starts = np.zeros(len(lengths) + 1, dtype)
    np.add.accumulate(lengths, dtype=dtype, out=starts[1:])
    return starts


def row_of_entries(starts: Ints) -> Ints:
    """The row that each stored entry belongs to."""
    return np.arange(len(starts) - 1, dtype=np.int32).repeat(starts[1:] - starts[:-1])


def unknown(count: int) -> Floats:
    """So many NaNs, which take no memory and cannot be written to."""
    return np.broadcast_to(np.nan, count)


def picked(values: Floats, rows: Bools | Ints) -> Floats:
    """`values[rows]`, except that `unknown` values still take no memory."""
    if values.strides == (0,) and len(values):
        return unknown(int(np.count_nonzero(rows)) if rows.dtype == bool else len(rows))
    return values[rows]


def matrix(values: Floats, columns: Ints, starts: Ints, width: int) -> Matrix:
    """A matrix over the given arrays, with 32-bit indices so that kernels compile once."""
    # scipy's constructor takes fifty times as long as this, and a live request makes dozens of matrices.
    made: Matrix = object.__new__(csr_array)
    vars(made).update(_blank(len(starts) - 1, width))
    made.data = values
    made.indices, made.indptr = columns.astype(np.int32, copy=False), starts.astype(np.int32, copy=False)
    return made


@lru_cache(maxsize=256)
def _blank(height: int, width: int) -> dict[str, Any]:
    """The attributes of a matrix of this shape, less its arrays."""
    return vars(csr_array((height, width))) | dict.fromkeys(("data", "indices", "indptr"))


def empty_matrix(height: int, width: int) -> Matrix:
    return matrix(np.empty(0, np.float32), np.empty(0, np.int32), np.zeros(height + 1, np.int32), width)


def identity(size: int) -> Matrix:
    return matrix(np.ones(size, np.float32), np.arange(size), np.arange(size + 1), size)


def with_values(pattern: Matrix, values: Floats) -> Matrix:
    """The same entries with other values."""
    return matrix(values, pattern.indices, pattern.indptr, pattern.shape[1])


def keep_entries(source: Matrix, keep: Bools) -> Matrix:
    """The stored entries where `keep` is true."""
    starts = row_starts(keep, np.int32)[source.indptr]
    return matrix(source.data[keep], source.indices[keep], starts, source.shape[1])


def take_rows(source: Matrix, rows: Ints) -> Matrix:
    """`source[rows]`, in a fraction of scipy's time for a few rows."""
    if len(rows) > 64:
        return source[rows]
    if len(rows) == 1:
        first, last = source.indptr[rows[0]], source.indptr[rows[0] + 1]
        return matrix(
            source.data[first:last].copy(),
            source.indices[first:last].copy(),
            np.array([0, last - first], np.int32),
            source.shape[1],
        )
    entries, starts = entries_of_rows(source.indptr, rows)
    return matrix(source.data[entries], source.indices[entries], starts, source.shape[1])


def entries_of_rows(starts: Ints, rows: Ints) -> tuple[Ints, Ints]:
    """The places of these rows' entries, and where each row starts among them."""
    firsts = starts[rows]
    lengths = starts[rows + 1] - firsts
    taken = row_starts(lengths)
    return np.arange(taken[-1]) + (firsts - taken[:-1]).repeat(lengths), taken


def scale_columns(source: Matrix, scale: Floats) -> Matrix:
    return with_values(source, (source.data * scale[source.indices]).astype(np.float32))


def transposed(source: Matrix) -> Matrix:
    """`source.T`, by rows, in a fraction of scipy's time for a few entries."""
    if source.nnz > _FEW_ENTRIES:
        return source.T.tocsr()
    order, (height, width) = source.indices.argsort(kind="stable"), source.shape
    starts = row_starts(np.bincount(source.indices, minlength=width))
    return matrix(source.data[order], row_of_entries(source.indptr)[order], starts, height)
