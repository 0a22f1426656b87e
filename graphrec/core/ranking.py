"""Lists of items or of neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Self

import numpy as np
from numpy.typing import NDArray

from graphrec.core.arrays import (
    Bools,
    Floats,
    Ints,
    Matrix,
    entries_of_rows,
    matrix,
    row_of_entries,
    row_starts,
)


class Source(IntEnum):
    """What produced an entry. Users see the lower-case name."""

    TRUST = 0
    RATINGS = 1
    POPULAR = 2
    TAGS = 3
    """Only among related items. In a user's list, tags count as their ratings."""

    @property
    def label(self) -> str:
        return self.name.lower()


@dataclass(frozen=True, eq=False)
class Ranking:
    """One list for each user of a block, best first and unpadded: list `r` is `starts[r]:starts[r + 1]`."""

    starts: Ints
    positions: Ints
    scores: Floats
    sources: NDArray[np.uint8]

    @classmethod
    def empty(cls, count: int) -> Self:
        return cls(np.zeros(count + 1, np.int64), np.empty(0, np.int32), np.empty(0), np.empty(0, np.uint8))

    @classmethod
    def join(cls, blocks: Sequence[Self]) -> Self:
        """The lists of several blocks, one after the other."""
        blocks = blocks or [cls.empty(0)]
        return cls(
            row_starts(np.concatenate([block.lengths for block in blocks])),
            np.concatenate([block.positions for block in blocks]),
            np.concatenate([block.scores for block in blocks]),
            np.concatenate([block.sources for block in blocks]),
        )

    def __len__(self) -> int:
        return len(self.starts) - 1

    def span(self, row: int) -> slice:
        """Where one list lies in `positions`, `scores` and `sources`."""
        return slice(self.starts[row], self.starts[row + 1])

    @property
    def lengths(self) -> Ints:
        return np.diff(self.starts)

    @property
    def rows(self) -> Ints:
        """The list that each entry belongs to."""
        return row_of_entries(self.starts)

    @property
    def ranks(self) -> Ints:
        """Each entry's place in its list, from 1."""
        return np.arange(1, len(self.positions) + 1) - np.repeat(self.starts[:-1], self.lengths)

    def keep(self, entries: Bools) -> "Ranking":
        """The same lists with only these entries."""
        starts = row_starts(entries)[self.starts]
        return Ranking(starts, self.positions[entries], self.scores[entries], self.sources[entries])

    def head(self, count: int) -> "Ranking":
        """The first entries of each list."""
        return self if self.lengths.max(initial=0) <= count else self.keep(self.ranks <= count)

    def take(self, rows: Ints) -> "Ranking":
        """These lists, in this order."""
        entries, starts = entries_of_rows(self.starts, rows)
        return Ranking(starts, self.positions[entries], self.scores[entries], self.sources[entries])

    def with_rows(self, rows: Ints, other: "Ranking") -> "Ranking":
        """The same lists, except that `other` supplies these rows."""
        picks = np.arange(len(self))
        picks[rows] = len(self) + np.arange(len(rows))
        return Ranking.join([self, other]).take(picks)

    def followed_by(self, other: "Ranking") -> "Ranking":
        """Each list with the same row of `other` after it."""
        in_turn = Ranking.join([self, other]).take(np.arange(2 * len(self)).reshape(2, -1).T.ravel())
        return replace(in_turn, starts=in_turn.starts[::2])

    def as_matrix(self, width: int) -> Matrix:
        """The scores as a matrix whose columns stay in list order."""
        return matrix(self.scores.astype(np.float32), self.positions.copy(), self.starts, width)
