"""Columns of values as Arrow arrays, which is how the parsers of numbers and times take them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from graphrec.core.arrays import Bools

Cells: TypeAlias = Any
"""One column, as an Arrow array. Text is trimmed, and an empty cell is null."""

STRING = pa.large_string()
NULLS = ("NULL", "null", "\\N")
"""A database export's words for an empty cell."""
_MISSING = (
    *NULLS,
    "Null",
    "NA",
    "Na",
    "na",
    "N/A",
    "n/a",
    "NaN",
    "nan",
    "NAN",
    "NaT",
    "None",
    "none",
    "NONE",
)


class AmbiguousError(ValueError):
    """The cell at `position` can be read in two ways, and its column does not show which."""

    def __init__(self, position: int) -> None:
        super().__init__(position)
        self.position = position


@contextmanager
def system_memory() -> Iterator[None]:
    """Has Arrow allocate from the system. Its own pool keeps gigabytes of what is freed, away from numpy."""
    usual = pa.default_memory_pool()
    usual.release_unused()
    pa.set_memory_pool(pa.system_memory_pool())
    try:
        yield
    finally:
        pa.set_memory_pool(usual)


def flags(mask: Cells) -> Bools:
    """An Arrow mask for numpy, with null as false."""
    return np.asarray(pc.fill_null(mask, False))


def filled(cells: Cells) -> Bools:
    return flags(pc.invert(pc.is_null(cells, nan_is_null=True)))


def matches(cells: Cells, pattern: str) -> Bools:
    """Which cells match all of a regular expression."""
    return flags(pc.match_substring_regex(cells, f"^(?:{pattern})$"))


def is_text(cells: Cells) -> bool:
    return bool(cells.type == STRING)


def tidy(cells: Cells) -> Cells:
    """Text, trimmed, with null for nothing."""
    return without(pc.utf8_trim(cells.cast(STRING), " \t\n\r\u00a0\ufeff"), ("",))


def without(cells: Cells, words: tuple[str, ...] = _MISSING) -> Cells:
    """The cells with these words made empty. By default they are those for a missing number, such as NA."""
    if is_text(cells) and pc.any(found := pc.is_in(cells, pa.array(words, STRING))).as_py():
        return pc.if_else(found, None, cells)
    return cells
