"""Turns a ranking of items into a list that obeys a shop's rules."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from graphrec.core.arrays import Bools, Ints
from graphrec.core.item_rules import ItemRules, Tally
from graphrec.core.metadata import ItemRecord
from graphrec.core.ranking import Ranking
from graphrec.recommender.catalogue import Catalogue
from graphrec.recommender.visibility import listable

Rank = Callable[[int, Bools], Ranking]
"""Gives the best so many of the allowed items, for each of some users."""
Look = Callable[[Ints], Mapping[int, ItemRecord]]
"""Gives the present records of those of some items that exist, by position."""

SPARE = 5
"""Candidates beyond those asked for, so that a few rejections cost no second round."""
_CAPPED = 6
"""How many times as many candidates a list with caps starts from."""


class Entry(NamedTuple):
    position: int
    score: float
    source: int
    title: str | None


class Arranger:
    """Applies boosts and caps. Filters are the caller's to apply, with `passing`."""

    def __init__(self, catalogue: Catalogue, rules: ItemRules) -> None:
        self._catalogue, self._rules = catalogue, rules
        self._boosted = rules.boosted(catalogue.columns)

    def passing(self, among: Bools) -> Bools:
        return self._rules.passing(self._catalogue.columns, among)

    def depth(self, count: int) -> int:
        """How many candidates usually give a list of this length."""
        return count * (_CAPPED if self._rules.caps else 1) + SPARE

    def boosted(self, rank: Rank, count: int, allowed: Bools) -> Ranking:
        """The best items once boosts have multiplied their scores. Items of one factor keep their order."""
        classes = [(1.0, allowed)]
        for boost, boosted in zip(self._rules.boosts, self._boosted, strict=True):
            halves = ((1.0, ~boosted), (boost.factor, boosted))
            split = [(factor * own, items & half) for factor, items in classes for own, half in halves]
            classes = [(factor, items) for factor, items in split if items.any()] or split[:1]
        best = None
        for factor, items in classes:
            own = rank(count, items)
            own = own if factor == 1 else replace(own, scores=own.scores.astype(np.float64) * factor)
            best = own if best is None else _by_score(best.followed_by(own)).head(count)
        assert best is not None
        return best

    def best(
        self, rank: Rank, count: int, allowed: Bools, look: Look | None = None, first: Ranking | None = None
    ) -> list[Entry]:
        """One user's list. With `look`, every entry is checked against the graph as it is now.

        `first` is what `boosted` gives for `depth(count)`, where the caller has it already.
        """
        entries: list[Entry] = []
        tally, depth = Tally(self._rules), self.depth(count)
        while True:
            ranking, first = self.boosted(rank, depth, allowed) if first is None else first, None
            positions: list[int] = ranking.positions.tolist()
            records = look(ranking.positions) if look and positions else {}
            if self._correct_boosts(records):
                continue
            columns, places = self._catalogue.columns, dict(zip(positions, positions, strict=True))
            if look:
                columns = self._catalogue.columns_of(present := list(records.values()))
                passed = listable(present, self._rules, columns)
                places = dict(compress(zip(records, range(len(records)), strict=True), passed))
            for at, score, source in zip(
                positions, ranking.scores.tolist(), ranking.sources.tolist(), strict=True
            ):
                if at in places and tally.admit(columns, places[at]):
                    entries.append(Entry(at, score, source, records[at].title if look else None))
                    if len(entries) == count:
                        return entries
            if len(positions) < depth:
                return entries
            allowed = tally.with_room(self._catalogue.columns, allowed.copy())
            allowed[ranking.positions] = False
            if len(places) < len(positions):  # The catalogue has changed, so the next round looks further.
                allowed, depth = allowed & self._catalogue.listable, 2 * depth

    def _correct_boosts(self, records: Mapping[int, ItemRecord]) -> bool:
        """Give these items the boosts that they have now, and say whether any has changed."""
        if not self._boosted:
            return False
        positions, changed = list(records), False
        present = self._rules.boosted(self._catalogue.columns_of(list(records.values())))
        for indexed, now in zip(self._boosted, present, strict=True):
            changed |= bool((indexed[positions] != now).any())
            indexed[positions] = now
        return changed


def _by_score(lists: Ranking) -> Ranking:
    order = np.lexsort((-lists.scores, lists.rows))
    return Ranking(lists.starts, lists.positions[order], lists.scores[order], lists.sources[order])
