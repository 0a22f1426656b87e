"""Hides likes from a graph, so that `auto` can learn to find them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from graphrec.core.arrays import Bools, Floats, Ints, Matrix, keep_entries, row_of_entries, with_values
from graphrec.core.clock import DAY, Clock, times_of, trend_likes
from graphrec.core.guard import Guarded
from graphrec.core.user_batch import UserBatch
from graphrec.methods.auto.features import ESTABLISHED, NEWCOMERS

LIGHT = 10
MOST_USERS = {NEWCOMERS: 24_000, ESTABLISHED: 6_000}

_FEWEST_NEWCOMERS = 500
_MOST_STRANGERS = 100
"""In each window, of the newcomers with no edge at all. They say little of those who have contacts."""
_UNFOLLOWED_SHARE = 0.2
_HIDDEN_SHARE = 0.15
_HIDDEN_ITEMS = 0.01
_MOST_ROUNDS = 3
_WINDOW_SHARE, _LARGEST_WINDOW, _MOST_WINDOWS = 0.05, 25_000, 6


@dataclass(frozen=True, eq=False)
class Holdout:
    """A `visible` graph, and for each group the users whose `hidden` likes are to be found from it."""

    visible: Guarded
    users: dict[str, Ints]
    hidden: Matrix
    """A row for every user of the graph."""
    importance: Floats
    """How much each user of the graph counts."""
    leave_one_out: bool = False
    """The hidden likes are still in `visible`, and each user's own must be taken out for that user."""
    unfollowed: Bools | None = None
    """Which users of the graph are taken as if nobody trusted them yet."""

    def people(self, users: Ints) -> UserBatch:
        people = self.visible.people(users)
        if self.unfollowed is not None:
            hidden = self.unfollowed[users][row_of_entries(people.trusted_by.indptr)]
            people = replace(people, trusted_by=keep_entries(people.trusted_by, ~hidden))
        return people.without_ratings() if self.leave_one_out else people


def latest_likes(graph: Guarded, clock: Clock, random: np.random.Generator) -> Iterator[Holdout]:
    """Windows that go back in time, each with the graph as it was before. Undated likes are never hidden."""
    times = times_of(graph, trend_likes(graph))
    times = np.sort(times[times < (clock.today + 1) * DAY])
    size = min(int(len(times) * _WINDOW_SHARE), _LARGEST_WINDOW)
    if not size:
        return
    edges = np.unique(times[::-size][: _MOST_WINDOWS + 1])[::-1]
    dated, room = graph.interactions.times, dict(MOST_USERS)
    honest = ~graph.pool.pushers
    if 2 * graph.degrees.user_likes[graph.vouched].sum() > graph.likes.nnz:
        honest &= graph.vouched
    for end, start in pairwise(edges):
        if not room[ESTABLISHED]:
            return
        visible, window = graph.before(start), graph.keep_interactions((dated > start) & (dated <= end))
        hidden = _unseen(window, window.real_likes(), visible)
        active = random.permutation(np.flatnonzero((np.diff(hidden.indptr) > 0) & honest))
        known = visible.degrees.user_likes[active] > 0
        traced = np.diff(visible.stated.linked.indptr) + np.diff(visible.ratings.indptr) > 0
        strangers = active[~traced[active]][:_MOST_STRANGERS]
        users = {NEWCOMERS: np.append(active[~known & traced[active]], strangers), ESTABLISHED: active[known]}
        users = {group: members[: room[group]] for group, members in users.items()}
        room = {group: left - len(users[group]) for group, left in room.items()}
        yield Holdout(visible, users, hidden, np.ones(len(graph.users)))


def light_users(graph: Guarded, random: np.random.Generator) -> Iterator[Holdout]:
    """The users most like newcomers: the light ones, or the lightest. Those with contacts teach more.

    A real newcomer follows people before anyone follows back, so some lose their followers.
    """
    likes, most = graph.degrees.user_likes, MOST_USERS[NEWCOMERS]
    users = random.permutation(np.flatnonzero((likes > 0) & ~graph.pool.pushers))
    users = users[np.argsort(np.maximum(likes[users], LIGHT), kind="stable")]
    own = graph.people(users)
    alone, light = np.diff(own.linked.indptr) == 0, likes[users] <= LIGHT
    linked = users[~alone][: np.clip((light & ~alone).sum(), _FEWEST_NEWCOMERS, most)]
    others = users[alone][: np.clip((light & alone).sum(), _FEWEST_NEWCOMERS // 2, most // 8)]
    chosen = {NEWCOMERS: random.permutation(np.concatenate((linked, others)))}
    unfollowed = (random.random(len(likes)) < _UNFOLLOWED_SHARE) & (graph.degrees.trusts > 0)
    yield Holdout(graph, chosen, graph.likes, np.ones(len(likes)), True, unfollowed)


def random_likes(graph: Guarded, random: np.random.Generator) -> Iterator[Holdout]:
    """A part of some users' likes. A graph with few users is used more than once."""
    rows, real = row_of_entries(graph.ratings.indptr), graph.real_likes()
    likes, most = np.bincount(rows[real], minlength=len(graph.users)), MOST_USERS[ESTABLISHED]
    able = np.flatnonzero((likes > 0) & (graph.degrees.user_likes > 1) & ~graph.pool.pushers)
    activity = 1 - 0.9**likes  # The chance of giving a like while the graph grows by a tenth.
    views = np.array([rule.kind == "view" for rule in graph.rules], bool)[graph.interactions.types]
    for _ in range(np.clip(most // max(len(able), 1), 1, _MOST_ROUNDS)):
        users = able[np.argsort(random.exponential(size=len(able)) / activity[able])][:most]
        quota = np.zeros(len(likes))
        quota[users] = np.maximum(np.rint(likes[users] * _HIDDEN_SHARE), 1)
        entries = np.flatnonzero(real & (quota[rows] > 0))
        owners, chosen = rows[entries], np.zeros(len(real), bool)
        early = np.arange(len(entries)) - owners.searchsorted(owners) < quota[owners]
        chosen[entries[np.argsort(owners + random.random(len(entries)))][early]] = True
        gone = _stand_ins(graph, random)[graph.ratings.indices]
        if views.any():  # The views that led to a hidden like stay.
            pairs = graph.interactions.entries()
            visible = graph.keep_interactions((views | ~chosen[pairs]) & ~gone[pairs])
        else:
            visible = graph.keep_ratings(~chosen & ~gone)
        users = random.permutation(users[visible.degrees.user_likes[users] > 0])
        yield Holdout(visible, {ESTABLISHED: users}, _unseen(graph, chosen, visible), activity)


def _stand_ins(graph: Guarded, random: np.random.Generator) -> Bools:
    """A few liked and tagged items that lose all their likes, and so stand in for new ones."""
    if graph.tags is None:
        return np.zeros(len(graph.items), bool)
    able = (graph.degrees.item_likes > 0) & (np.diff(graph.tags.matrix.indptr) > 0)
    chosen: Bools = able & (random.random(len(able)) < _HIDDEN_ITEMS)
    return chosen


def _unseen(graph: Guarded, chosen: Bools, visible: Guarded) -> Matrix:
    """The chosen ratings whose item could be listed, from the visible graph."""
    hidden = keep_entries(with_values(graph.ratings, np.ones(len(chosen), np.float32)), chosen)
    return hidden - hidden * visible.seen
