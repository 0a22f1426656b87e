"""What users did with items, and what that says about each pair of a user and an item."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from graphrec.core.arrays import Bools, Floats, Ints, picked
from graphrec.core.edges import Edges, gather, run_starts
from graphrec.core.likes import amounts, rule_of, worths
from graphrec.schema import KINDS, Rule


@dataclass(frozen=True, eq=False)
class Verdicts:
    """One entry for each pair. `types` and `values` are those of the interaction that says most about it.

    `worths` are 0 for what is no like. `times` are the latest.
    """

    pairs: Ints
    types: Ints
    values: Floats
    times: Floats
    worths: Floats
    stops: Bools


@dataclass(frozen=True, eq=False)
class Interactions:
    """Every rating, count, like, view and dislike, with its repeats. `types` are places in `rules`.

    They are sorted by pair and type, and then so that the one which counts among repeats comes last.
    """

    rules: tuple[Rule, ...]
    pairs: Ints
    types: Ints
    values: Floats
    times: Floats

    @classmethod
    def of(
        cls,
        batches: Sequence[Edges],
        items: int,
        like_threshold: float | None = None,
        known: Sequence[Rule] = (),
    ) -> Self:
        """Gather the edges, and settle each type that has no `known` rule from all of its values."""
        pairs, values, times, batch = gather(batches, items)
        given = {rule.type: rule for rule in known}
        relations = [given.get(e.relation.type) or replace(e.relation, weight=e.weight) for e in batches]
        distinct = list(dict.fromkeys([*known, *relations]))
        types = np.array([distinct.index(relation) for relation in relations], np.int16)[batch]
        valued = np.isfinite(values)
        own = (values[valued & (types == place)] for place in range(len(distinct)))
        rules = tuple(
            given.get(relation.type) or rule_of(relation, numbers, like_threshold)
            for relation, numbers in zip(distinct, own, strict=True)
        )
        return cls(rules, pairs, types, values, times).sorted(~np.isinf(values))

    def take(self, rows: Bools | Ints) -> Self:
        values, times = picked(self.values, rows), picked(self.times, rows)
        return type(self)(self.rules, self.pairs[rows], self.types[rows], values, times)

    def sorted(self, keep: Bools | None = None) -> Self:
        """In order. Among repeats, a value beats none, then the later time wins, then the larger value."""
        order = np.argsort(self.pairs)
        if not np.diff(self.pairs[order]).all():
            values, times = (np.nan_to_num(column, nan=-np.inf) for column in (self.values, self.times))
            order = np.lexsort((values, times, ~np.isnan(self.values), self.types, self.pairs))
        return self.take(order if keep is None or keep.all() else order[keep[order]])

    def has_distinct_pairs(self) -> bool:
        return bool((self.pairs[1:] != self.pairs[:-1]).all())

    def entries(self) -> Ints:
        """For each interaction, the place of its pair among the distinct pairs."""
        return np.cumsum(np.diff(self.pairs, prepend=-1) > 0) - 1

    def judged(self, rules: Sequence[Rule]) -> Verdicts:
        """Each pair under these rules, which are this table's own or have other thresholds.

        A good rating is a like whatever else happened. A poor one, or a dislike, overrides everything else.
        """
        each = self._without_repeats()
        types, values = each.types, each.values
        kinds = np.array([KINDS.index(rule.kind or "like") for rule in rules], np.int8)[types]
        stars, view, dislike = (kinds == KINDS.index(kind) for kind in ("stars", "view", "dislike"))
        low = values < np.array([rule.threshold for rule in rules], float)[types]
        rated = stars & ~np.isnan(values)
        holds = ~low & (rated | ~(values <= 0))
        liked, against = holds & ~dislike, np.where(dislike, holds, rated & ~holds)
        worth = np.where(liked, worths(rules, types, amounts(rules, types, values)), 0)
        stops = np.array([rule.stops_item for rule in rules], bool)[types]
        if each.has_distinct_pairs():
            return Verdicts(each.pairs, types, np.ascontiguousarray(values), each.times, worth, stops)

        first = run_starts(each.pairs)
        say = np.select([rated & liked, against, liked & ~view, liked], [4, 3, 2, 1])
        chosen = np.lexsort((worth, say, each.pairs))[np.append(first[1:], len(types)) - 1]
        return Verdicts(
            each.pairs[first],
            types[chosen],
            values[chosen],
            np.fmax.reduceat(each.times, first),
            np.where(liked[chosen], np.maximum.reduceat(worth, first), 0),
            np.logical_or.reduceat(stops, first),
        )

    def _without_repeats(self) -> Self:
        """One interaction for each pair and type: the sum of counts or views, and otherwise the latest."""
        if self.has_distinct_pairs():
            return self
        first = run_starts(self.pairs * len(self.rules) + self.types)
        if len(first) == len(self.pairs):
            return self
        last = self.take(np.append(first[1:], len(self.pairs)) - 1)
        added = np.array([rule.adds_up for rule in self.rules])[last.types]
        with np.errstate(over="ignore"):
            totals = np.add.reduceat(np.nan_to_num(self.values, nan=1.0), first)
        alone = np.diff(first, append=len(self.pairs)) == 1
        return replace(
            last,
            values=np.where(added & ~alone, np.nan_to_num(totals), last.values),
            times=np.where(added, np.fmax.reduceat(self.times, first), last.times),
        )
