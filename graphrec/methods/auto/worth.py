"""Learns what each type of interaction, and a larger count or rating, is worth, and weighs likes by it.

A like is worth its type's `scale`, times its amount to the power of the type's `growth`. Both are chosen
from a few values, by how well shared likes then find some hidden ones.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from graphrec.core.arrays import Floats, Ints, Matrix, keep_entries, row_of_entries, transposed, with_values
from graphrec.core.edges import pairs_of, run_starts
from graphrec.core.guard import Guarded, guarded
from graphrec.core.likes import usual_worth, worths
from graphrec.core.snapshot import Snapshot
from graphrec.core.user_batch import UserBatch
from graphrec.methods.auto.hashing import edge_hashes, id_hashes, mixed
from graphrec.schema import Rule

Worth = Mapping[str, Any]
"""`types` has the scale and the growth of each type by name, and `likes` how many taught them."""

_GROWTHS = (0.0, 0.5, 1.0)
_FIRST_GROWTH = 0.5
"""Where the trial cannot tell, more stars count for a little more, as a larger count does."""
_FACTORS = (0.25, 0.5, 2.0, 4.0)
_MOST_USERS, _FEWEST_USERS = 1500, 100
_MOST_STEPS = 4_000_000
"""Bounds the work of one trial: how many likes of others the tested users' likes lead to."""
_SURE = 2.0
"""A value gives way only to one that is better by this many standard errors."""
_DRIFT = 1.25
"""The worths are learned again when the number of likes has changed by this factor."""


def learn_worth(snapshot: Snapshot, previous: Worth | None) -> Worth:
    """`previous`, unless the types or the number of likes have changed. Empty where all likes are alike."""
    graph, rules = guarded(snapshot), snapshot.rules
    types, amounts = graph.liked_as.data.astype(np.intp), graph.liked_amounts.data
    used, size = np.unique(types).tolist(), graph.likes.nnz
    graded = [place for place in used if np.ptp(amounts[types == place]) > 0]
    if len(used) < 2 and not graded:
        return {}
    names = {rules[place].type for place in used}
    if previous and previous["types"].keys() == names and 1 / _DRIFT < size / previous["likes"] < _DRIFT:
        return previous

    # A scale is relative to the type's weight, and is that of its average like whatever the growth.
    worth = np.array([usual_worth(rule) for rule in rules])
    if trial := _Trial.of(graph):
        worth[graded, 1] = _FIRST_GROWTH
        main = max(used, key=lambda place: (rules[place].kind != "view", np.count_nonzero(types == place)))
        for place in used:
            if place != main:
                worth = trial.best(worth, place, 0, [worth[place, 0] * factor for factor in _FACTORS])
        for place in graded:
            worth = trial.best(worth, place, 1, _GROWTHS)
    scales = worth[:, 0] / _mean_sizes(types, amounts, worth[:, 1])
    learned = {rules[place].type: [float(f"{scales[place]:.3g}"), float(worth[place, 1])] for place in used}
    return {"types": learned, "likes": size}


def weighed(snapshot: Snapshot, worth: Worth | None) -> Snapshot:
    """The graph with each like at its learned worth. It does the same to the users that it admits."""
    known = worth["types"] if worth else {}
    table = tuple(tuple(known.get(rule.type, usual_worth(rule))) for rule in snapshot.rules)
    if not isinstance(snapshot, Guarded) or table == tuple(map(usual_worth, snapshot.rules)):
        return snapshot
    return _weighed(snapshot, table)


@dataclass(frozen=True, eq=False, kw_only=True)
class Weighed(Guarded):
    """`worth` has the scale and the growth of each rule."""

    worth: tuple[tuple[float, ...], ...]

    @property
    def variant(self) -> str:
        return f"{super().variant} {self.worth}"

    def of(self, *parts: Any) -> "Weighed":  # type: ignore[override]
        """A guarded graph makes each changed copy through this."""
        return _weighed(Guarded.of(*parts), self.worth)

    def admit(self, people: UserBatch) -> UserBatch:
        people = super().admit(people)
        if people.liked_as is None or people.liked_amounts is None:
            return people
        values, types = people.likes.data.copy(), people.liked_as.data.astype(np.intp)
        known = types < len(self.worth)  # A type may be newer than the snapshot.
        places = np.searchsorted(pairs_of(people.likes), pairs_of(people.liked_as)[known])
        values[places] = worths(self.rules, types[known], people.liked_amounts.data[known], self.worth)
        return replace(people, likes=with_values(people.likes, values))


def _weighed(graph: Guarded, worth: tuple[tuple[float, ...], ...]) -> Weighed:
    values = worths(graph.rules, graph.liked_as.data.astype(np.intp), graph.liked_amounts.data, worth)
    parts = {each.name: getattr(graph, each.name) for each in fields(Guarded)}
    parts["likes"] = with_values(graph.likes, values)
    return Weighed(**parts, worth=worth)


def _mean_sizes(types: Ints, amounts: Floats, growths: Floats) -> Floats:
    counts = np.bincount(types, minlength=len(growths))
    sums = np.bincount(types, amounts ** growths[types], len(growths))
    return np.where(counts > 0, sums / np.maximum(counts, 1), 1)


@dataclass(frozen=True, eq=False)
class _Trial:
    """Some users with one real like hidden each. A user's own should rank above the others' hidden items."""

    rules: Sequence[Rule]
    likes: Matrix
    types: Ints
    amounts: Floats
    users: Ints
    items: Ints
    wanted: Ints
    """Each user's place in `items`."""

    @classmethod
    def of(cls, graph: Guarded) -> "_Trial | None":
        """None where too few users can be tested. The draw goes by ids, so row order has no say."""
        likes, givers = graph.likes, row_of_entries(graph.likes.indptr)
        heard = ~graph.pool.pushers[givers]
        counts = np.bincount(likes.indices[heard], minlength=likes.shape[1])
        real = graph.real_likes()[graph.liked_ratings()]
        entries = np.flatnonzero(
            heard & real & (np.diff(likes.indptr)[givers] > 1) & (counts[likes.indices] > 1)
        )
        users = id_hashes(graph.users)
        lots = edge_hashes(users[givers[entries]], id_hashes(graph.items)[likes.indices[entries]])
        entries = entries[np.lexsort((lots, givers[entries]))][run_starts(givers[entries])]
        entries = entries[np.argsort(mixed(users[givers[entries]]))][:_MOST_USERS]
        steps = np.cumsum(np.bincount(givers, counts[likes.indices])[givers[entries]])
        hidden = entries[: max(int(np.searchsorted(steps, _MOST_STEPS)), _FEWEST_USERS)]
        if len(hidden) < _FEWEST_USERS:
            return None
        heard[hidden] = False
        types, amounts = graph.liked_as.data[heard].astype(np.intp), graph.liked_amounts.data[heard]
        items, wanted = np.unique(likes.indices[hidden], return_inverse=True)
        return cls(graph.rules, keep_entries(likes, heard), types, amounts, givers[hidden], items, wanted)

    def best(self, worth: Floats, place: int, column: int, values: Sequence[float]) -> Floats:
        """`worth` with the best of these values in one cell, if that is surely better than what it has."""
        found, usual, most = worth, self._gains(worth), 0.0
        for value in values:
            if value != worth[place, column]:
                other = worth.copy()
                other[place, column] = value
                gains = self._gains(other) - usual
                if gains.mean() > max(most, _SURE * gains.std() / np.sqrt(len(gains))):
                    found, most = other, float(gains.mean())
        return found

    def _gains(self, worth: Floats) -> Floats:
        """Each user's discounted gain, under a walk from their likes to other likers, and on to theirs."""
        scales = worth[:, 0] / _mean_sizes(self.types, self.amounts, worth[:, 1])
        values = worths(self.rules, self.types, self.amounts, np.column_stack((scales, worth[:, 1])))
        likes = with_values(self.likes, values.astype(np.float64))
        by_user, by_item = (np.maximum(likes.sum(axis=axis), 1e-9) for axis in (1, 0))
        own = likes[self.users]
        onward = with_values(
            likes, likes.data / np.sqrt(by_user[row_of_entries(likes.indptr)] * by_item[likes.indices])
        )
        scores = ((own @ transposed(onward)) @ onward[:, self.items]).toarray()
        scores[own[:, self.items].nonzero()] = 0
        found = scores[np.arange(len(scores)), self.wanted]
        ranks = (scores >= found[:, None] * (1 - 1e-9)).sum(axis=1)
        return np.where(found > 0, 1 / np.log2(1 + ranks), 0)
