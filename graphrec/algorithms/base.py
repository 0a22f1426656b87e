"""What all scorers share: who and what may be listed, and the order of ties."""

from functools import cached_property

import numpy as np

from graphrec.algorithms.compiled import Sparse
from graphrec.algorithms.filler import Filler
from graphrec.algorithms.select import Ties, unpacked
from graphrec.core.arrays import Bools, Floats, Ints
from graphrec.core.scorer import Rules
from graphrec.core.snapshot import Snapshot


def damping(degrees: Ints, exponent: float) -> Floats:
    """Each degree to the power of minus `exponent`. A degree of 0 counts as 1."""
    return (np.maximum(degrees, 1) ** -float(exponent)).astype(np.float32)


class BaseScorer:
    def __init__(self, snapshot: Snapshot, rules: Rules) -> None:
        self.snapshot = snapshot
        self.rules = rules

    @cached_property
    def ties(self) -> Ties:
        likes = self.snapshot.degrees.item_likes
        return Ties.by(likes if self.rules.ties == "popular" else np.zeros_like(likes))

    @cached_property
    def filler(self) -> Filler:
        return Filler(self.snapshot.degrees.item_likes.astype(np.float64), self.ties)

    @cached_property
    def eligible(self) -> Bools:
        """Who can be a neighbour. In a graph without a single like, anyone can."""
        degrees = self.snapshot.degrees
        picky = self.rules.neighbours_need_a_like and degrees.item_likes.any()
        return degrees.user_likes >= (1 if picky else 0)

    @cached_property
    def likes(self) -> Sparse:
        return unpacked(self.snapshot.likes, drop_ones=True)

    def filled(self, personal: Floats) -> Floats:
        """Whole rows of scores, given their personal parts."""
        return self.filler.fill(personal) if self.rules.filler else personal

    def allowed_items(self, items: Bools | None) -> Bools:
        return ~self.snapshot.hidden if items is None else items

    def allowed_users(self, users: Bools | None) -> Bools:
        return ~self.snapshot.private if users is None else users
