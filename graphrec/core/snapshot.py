"""A graph at one moment: how it is built from raw edges, and its changed copies."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from graphrec.core.arrays import (
    Bools,
    keep_entries,
    with_values,
)
from graphrec.core.edges import Edges as Edges
from graphrec.core.edges import matrix_of, pairs_of
from graphrec.core.ids import IdIndex
from graphrec.core.interactions import Interactions
from graphrec.core.likes import describe_rules, main_rule, with_threshold
from graphrec.core.matrices import Matrices
from graphrec.core.tags import Tags
from graphrec.core.trust import settle_trust, verb_of
from graphrec.core.user_batch import UserBatch
from graphrec.errors import GraphrecError, option
from graphrec.schema import Rule


@dataclass(frozen=True, eq=False)
class Snapshot(Matrices):
    """The graph that methods are given. `Matrices` describes what it holds."""

    @classmethod
    def build(
        cls,
        users: IdIndex,
        items: IdIndex,
        ratings: Sequence[Edges] = (),
        trust: Sequence[Edges] = (),
        blocks: Sequence[Edges] = (),
        *,
        private: Bools | None = None,
        hidden: Bools | None = None,
        banned: Bools | None = None,
        verified: Bools | None = None,
        tags: Tags | None = None,
        like_threshold: float | None = None,
        rules: Sequence[Rule] = (),
    ) -> Self:
        """Settle raw edges, each type by its own rule. `like_threshold` overrides that of stars.

        A part of a graph is given the `rules` of the whole, which its few values could not settle.
        """
        interactions = Interactions.of(ratings, len(items), like_threshold, rules)
        rules = with_threshold(interactions.rules, like_threshold)
        trusted, distrusted, trusted_at = settle_trust(trust, blocks, len(users))
        return cls(
            users,
            items,
            **_settled(interactions, rules, len(users), len(items)),
            trust=trusted,
            distrust=distrusted,
            trusted_at=trusted_at,
            trust_verb=verb_of(trust),
            private=np.zeros(len(users), bool) if private is None else private,
            hidden=np.zeros(len(items), bool) if hidden is None else hidden,
            banned=banned,
            verified=verified,
            tags=tags,
        )

    @cached_property
    def derived(self) -> dict[str, Mapping[str, NDArray[Any]]]:
        """Models that methods have computed from this graph, by name. A changed copy starts with none."""
        return {}

    @property
    def variant(self) -> str:
        """Tells apart the ways in which one stated graph is shown to methods."""
        return type(self).__name__

    @property
    def stated(self) -> "Snapshot":
        """The graph with every edge, of which a guarded snapshot shows only a part."""
        return self

    def admit(self, people: UserBatch) -> UserBatch:
        """Users' own edges as a scorer on this snapshot may take them. Only a guarded one drops any."""
        return people

    def keep_ratings(self, keep: Bools) -> Self:
        """The graph as if only these entries of `ratings` existed. Degrees are counted afresh."""
        one_each = len(self.interactions.pairs) == len(keep)
        interactions = self.interactions.take(keep if one_each else keep[self.interactions.entries()])
        ratings = keep_entries(self.ratings, keep)
        return replace(
            self,
            interactions=interactions,
            ratings=with_values(ratings, np.ascontiguousarray(interactions.values)) if one_each else ratings,
            times=None if self.times is None else self.times[keep],
            types=interactions.types if one_each else self.types[keep],
            stops=self.stops[keep],
            likes=keep_entries(self.likes, keep[self.liked_ratings()]),
            whole_graph_degrees=None,
        )

    def keep_interactions(self, keep: Bools) -> Self:
        """The graph as if only these `interactions` existed, so a purchase can go and its views stay."""
        return self.resettled(self.interactions.take(keep), self.rules)

    def before(self, time: float) -> Self:
        """The graph without the interactions, trust and distrust that are dated later."""
        earlier = self.keep_interactions(~(self.interactions.times > time))
        if self.trusted_at is None:
            return earlier
        later = pairs_of(self.trusted_at)[self.trusted_at.data > time]
        trust, distrust = (keep_entries(m, ~np.isin(pairs_of(m), later)) for m in (self.trust, self.distrust))
        return replace(earlier, trust=trust, distrust=distrust)

    def without_times(self) -> Self:
        """The same likes, with nothing to say when they were given."""
        return replace(self, times=None, trusted_at=None)

    def with_threshold(self, like_threshold: float | None) -> Self:
        """The graph under another like threshold. None gives each type its own again."""
        rules = with_threshold(self.interactions.rules, like_threshold)
        return self if rules == self.rules else self.resettled(self.interactions, rules)

    def resettled(self, interactions: Interactions, rules: tuple[Rule, ...]) -> Self:
        """The graph with other interactions, or the same under other rules."""
        settled = _settled(interactions, rules, len(self.users), len(self.items))
        if self.times is None:
            settled["times"] = None
        return replace(self, **settled, whole_graph_degrees=None)


def check_likes(snapshot: Snapshot) -> Snapshot:
    """The snapshot of a whole graph, unless a threshold leaves it no like at all."""
    main = main_rule(snapshot.rules)
    if main and main.threshold is not None and snapshot.ratings.nnz and not snapshot.likes.nnz:
        raise GraphrecError(
            f"Nothing is a like, so nothing can be recommended: {describe_rules(snapshot.rules)}, and none "
            f"of the {snapshot.ratings.nnz:,} ratings is one. Lower {option('like_threshold')}, or declare "
            'kind = "count" if the values are no stars.'
        )
    return snapshot


def _settled(interactions: Interactions, rules: tuple[Rule, ...], users: int, items: int) -> dict[str, Any]:
    """The fields of a snapshot that follow from its interactions."""
    verdicts = interactions.judged(rules)
    ratings = matrix_of(verdicts.pairs, verdicts.values, users, items)
    return {
        "interactions": interactions,
        "rules": rules,
        "ratings": ratings,
        "times": None if np.isnan(verdicts.times).all() else verdicts.times,
        "types": verdicts.types,
        "stops": verdicts.stops,
        "likes": keep_entries(with_values(ratings, verdicts.worths), verdicts.worths > 0),
    }
