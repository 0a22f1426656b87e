"""The features of users, on which strengths depend, and those of items that follow from their popularity."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from graphrec.core.arrays import Floats, Matrix, with_values
from graphrec.core.snapshot import Snapshot
from graphrec.core.user_batch import UserBatch
from graphrec.methods.auto.bounds import in_steps
from graphrec.methods.auto.terms import ITEM_LIKES, NEW, POPULAR
from graphrec.methods.base import damping
from graphrec.methods.walks import without

NEWCOMERS, ESTABLISHED = "newcomers", "established"
USER_FEATURES = {
    NEWCOMERS: (
        *("base", "trusted by", "trusts", "contacts' likes", "contacts' contacts"),
        *("trusts nobody", "trusted by nobody", "trusters' trusts", "contacts' attention"),
    ),
    ESTABLISHED: ("base", "trusted by", "trusts", "likes", "likes' popularity", "days idle"),
}
"""Counts enter as logarithms less a usual value, so that a slope can move without moving the base."""

_MORE_USERS = 1000
_RARE = 16
_DOUBT = 200
"""So many items are taken to have no discount, which steadies it where few items have that many likes."""


class Normalisation(NamedTuple):
    """What popularity is measured against. It is kept with the weights, so a new like moves few scores."""

    users: int
    """How many have a like."""
    usual_item: float
    """The mean logarithm of a liked item's likes."""
    discounts: Sequence[float] = (0.0,)
    """By an item's likes, the logarithm of their Good-Turing discount. The last one holds from there on.

    It says whether items with so few likes tend to get one more, which depends on how the data was gathered.
    """

    @property
    def confidence(self) -> float:
        """From 0 to 1, how far the graph is large enough for a trend to mean something."""
        return self.users / (self.users + _MORE_USERS)

    @property
    def audience(self) -> int:
        """More than the users, so that popularity says little on a small graph."""
        return self.users + _MORE_USERS

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Normalisation":
        likes = snapshot.degrees.item_likes
        usual = (np.log1p(likes) * likes).sum() / max(likes.sum(), 1)
        items, counts = np.bincount(likes, minlength=_RARE + 2), np.arange(1, _RARE + 1)
        ratios = (items[counts + 1] * (counts + 1) / counts + _DOUBT) / (items[counts] + _DOUBT)
        discounts = np.log(np.append(ratios[[0, *range(_RARE)]], 1)).round(2)
        users = int(np.count_nonzero(snapshot.degrees.user_likes))
        return cls(users, round(float(usual), 2), discounts.tolist())


class UserFeatures:
    """Works out `USER_FEATURES` for one snapshot, with a row for each feature."""

    def __init__(self, snapshot: Snapshot, normalisation: Normalisation) -> None:
        degrees = snapshot.degrees
        self._as_contact = np.log1p([degrees.user_likes, degrees.linked]) - 3
        self._as_truster, self._attention = np.log1p(degrees.trusts) - 3, damping(degrees.linked, 1)
        self._as_like = np.log1p(in_steps(degrees.item_likes)) - normalisation.usual_item

    def of_newcomers(self, people: UserBatch) -> Floats:
        contacts, trusters = (
            _ones(without(each, people.distrusts)) for each in (people.linked, people.trusted_by)
        )
        attention = contacts @ self._attention
        return np.vstack(
            (
                *_common(people),
                *(_means(contacts, each) for each in self._as_contact),
                (np.diff(people.trusts.indptr) == 0) - 0.4,
                np.diff(people.trusted_by.indptr) == 0,
                _means(trusters, self._as_truster),
                (attention > 0) * (np.log(attention + 1e-3) / 2 + 1),
            )
        )

    def of_established(self, people: UserBatch, idle: Floats) -> Floats:
        likes = np.log1p(np.diff(people.likes.indptr)) - 2.5
        return np.vstack((*_common(people), likes, _means(_ones(people.likes), self._as_like), idle))


def popularity_terms(
    likes: Floats, weighted_likes: Floats, normalisation: Normalisation
) -> dict[str, Floats]:
    """The values of the parts that follow from items' likes, and from their activity-weighted likes."""
    counts, weighted = in_steps(likes), in_steps(weighted_likes)
    logs = np.log1p(np.maximum(counts, 1)) - normalisation.usual_item
    discounts = np.take(normalisation.discounts, np.ceil(likes).astype(np.intp), mode="clip")
    values = {
        POPULAR: np.array([counts, 10 * weighted]) / normalisation.audience,
        ITEM_LIKES: np.array([logs, logs**2 / 4, np.log((weighted + 0.1) / (counts + 1)) + 2, discounts]),
        NEW: np.array([3.0 * (likes == 0)]),
    }
    return {name: each.astype(np.float32) for name, each in values.items()}


def _common(people: UserBatch) -> list[Floats]:
    counts = (np.diff(each.indptr) for each in (people.trusted_by, people.trusts))
    return [np.ones(len(people)), *(np.log1p(each) - 1.5 for each in counts)]


def _ones(edges: Matrix) -> Matrix:
    edges = edges if edges.has_sorted_indices else edges.sorted_indices()
    return with_values(edges, np.ones(edges.nnz, np.float32))


def _means(edges: Matrix, values: Floats) -> Floats:
    means: Floats = edges @ values / np.maximum(np.diff(edges.indptr), 1)
    return means
