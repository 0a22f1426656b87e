"""The users to be scored."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from graphrec.core.arrays import Ints, Matrix, empty_matrix, matrix, row_starts, take_rows


@dataclass(frozen=True, eq=False)
class UserBatch:
    """A block of users, given by their own edges: one row each, with a snapshot's positions as columns.

    `positions` holds -1 for someone who is not in the snapshot, such as a user who has just signed up.
    Matrices hold float32 and have sorted columns.
    """

    positions: Ints
    trusts: Matrix
    trusted_by: Matrix
    distrusts: Matrix
    likes: Matrix
    seen: Matrix
    liked_at: Matrix | None = None
    """The entries of `likes`, holding each one's time as float64, or NaN."""
    liked_as: Matrix | None = None
    liked_amounts: Matrix | None = None
    """Each like's type and amount, as in a snapshot. A like without an entry is a plain one."""

    def __len__(self) -> int:
        return len(self.positions)

    @cached_property
    def linked(self) -> Matrix:
        """Trust in either direction."""
        return self.trusts.maximum(self.trusted_by)

    @cached_property
    def excluded(self) -> Matrix:
        """Who can never be a neighbour: the users themselves, and those they distrust."""
        known = self.positions >= 0
        own = matrix(
            np.ones(known.sum(), np.float32), self.positions[known], row_starts(known), self.trusts.shape[1]
        )
        return own + self.distrusts if self.distrusts.nnz else own

    @cached_property
    def derived(self) -> dict[object, Any]:
        """Room for what a scorer works out, since one answer may ask about the same user several times."""
        return {}

    def take(self, rows: Ints) -> "UserBatch":
        """Some of these users."""
        edges = {each.name: getattr(self, each.name) for each in fields(self)[1:]}
        taken = {name: take_rows(each, rows) for name, each in edges.items() if each is not None}
        return UserBatch(self.positions[rows], **taken)

    def without_ratings(self) -> Self:
        """The same users, as if they had rated nothing."""
        nothing = empty_matrix(*self.likes.shape)
        return replace(self, likes=nothing, seen=nothing, liked_at=None, liked_as=None, liked_amounts=None)
