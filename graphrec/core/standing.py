"""Each user's standing in the trust network, and where vouching starts."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from graphrec.core.arrays import Bools, Floats, Ints, Matrix, keep_entries, row_of_entries
from graphrec.core.snapshot import Snapshot
from graphrec.core.vouching import Network

OWN_SHARE = 0.8
"""An item is a community's own if this share of its likes is theirs."""

_PEER_SHARE, _PEER_ROUNDS = 0.25, 4
_LEAST_SUBSTANCE = 0.01


@dataclass(frozen=True, eq=False)
class Standing:
    """What the trust network says of each user."""

    vouched: Bools
    """Who may be heard by people who did not choose to trust them."""
    backed: Bools
    """Who has so many vouches that their likes count in full. One vouch backs only a few accounts."""
    circles: Ints
    """A number from 1 for each group of people who only vouch for each other, and 0 for anyone else."""
    has_core: bool = True
    """Without a core, nothing tells a stranger from anyone else, and everyone is backed."""

    @classmethod
    def without_core(cls, people: Bools) -> Self:
        return cls(people, people, np.zeros(len(people), np.int32), has_core=False)

    def hears(self, listeners: Ints, speakers: Ints) -> Bools:
        """For each pair, whether the speaker may reach the listener unasked. A listener may be -1."""
        own = self.circles[speakers]
        together = (own > 0) & (listeners >= 0) & (own == self.circles[listeners])
        heard: Bools = self.vouched[speakers] | together
        return heard


def banned_flags(snapshot: Snapshot) -> Bools:
    return np.zeros(len(snapshot.users), bool) if snapshot.banned is None else snapshot.banned


def find_standing(snapshot: Snapshot) -> Standing:
    """Everyone's standing in a whole graph. Private people vouch too, but their likes have no say in it.

    Without `verified` people who reach a core, vouching starts from the largest community, and then from its
    peers. Those are backed only if they bring items of their own: the first can speak for any others.
    """
    present, trust = ~banned_flags(snapshot), snapshot.trust
    trust = keep_entries(trust, present[row_of_entries(trust.indptr)] & present[trust.indices])
    likes = keep_entries(snapshot.likes, ~snapshot.silent[row_of_entries(snapshot.likes.indptr)])
    verified = present & (False if snapshot.verified is None else snapshot.verified)
    network = Network(trust, _substance(likes))
    established = network.established(verified.astype(np.float64))
    anchored = network.is_core(established)
    if not anchored and not network.is_core(established := network.established(network.centre())):
        return Standing.without_core(present)
    vouched, first = network.vouched(established | verified)
    backed = first
    for _ in range(0 if anchored else _PEER_ROUNDS):
        more = network.established(network.peers(backed, _PEER_SHARE * network.substance[first].sum()))
        if not (more & ~established).any():
            break
        established |= more
        vouched, backed = network.vouched(established | verified)
    if (later := backed & ~first).any() and _own_items(likes, later) < _PEER_SHARE * _own_items(likes, first):
        backed = first
    return Standing(vouched, backed, network.circles(~vouched))


def _substance(likes: Matrix) -> Floats:
    """What each user adds to a community's size: up to 1, where an item's likers share 1."""
    shares = 1 / np.maximum(np.bincount(likes.indices, minlength=likes.shape[1]), 1)
    sums = np.bincount(row_of_entries(likes.indptr), shares[likes.indices], likes.shape[0])
    return np.clip(sums, _LEAST_SUBSTANCE, 1)


def _own_items(likes: Matrix, people: Bools) -> int:
    """How many items several of these people like, and hardly anyone else."""
    theirs = np.bincount(likes.indices, people[row_of_entries(likes.indptr)])
    return int(np.sum((theirs > 1) & (theirs >= OWN_SHARE * np.bincount(likes.indices))))
