"""People for a newcomer to follow: backed and active, with likes that many share, and unlike each other."""

import numpy as np

from graphrec.core.arrays import Bools, Floats, Ints, Matrix, row_of_entries, take_rows, with_values
from graphrec.core.clock import Clock, decay, times_of
from graphrec.core.guard import Guarded
from graphrec.core.ranking import Ranking, Source
from graphrec.methods.auto.bounds import capped

ACTIVE = 5
"""How many likes make someone active. Where most people have fewer, the median does."""
PRIOR = 10
"""Added to a person's number of likes, so that a few lucky ones do not make them the best guide."""
FOLLOWERS = 0.15
"""The power of their followers that a person's worth is multiplied by."""
HALF_LIFE = 180
"""The days since someone's latest like that halve their worth."""
VARIETY = 2
"""Each choice multiplies another's score by this power of one less the cosine of their likes."""

_CONSIDERED, _SHORTLIST = 5000, 200
_LIKES_COMPARED, _PICKS_COMPARED = 100, 50
_LEAST_FACTOR, _LEAST_WORTH = 0.05, 1e-6


class Starters:
    """Chooses people one at a time, from a varied shortlist that is made once. Threads may share it."""

    def __init__(self, graph: Guarded) -> None:
        likes, degrees = graph.pooled_likes, graph.degrees
        counts = np.diff(likes.indptr)
        self._active: Bools = graph.standing.backed & (counts > 0)
        if self._active.any():
            self._active &= counts >= min(ACTIVE, np.median(counts[self._active]))
        # Likes are weighed as a newcomer's would be: each person has one vote, however much they like.
        # The square favours the few items that can reach a short list.
        appeal = likes @ degrees.weighted_likes**2 / np.sqrt(counts + PRIOR)
        worth = appeal * (1 + degrees.trusted_by) ** FOLLOWERS * _freshness(graph)
        self._worth: Floats = np.maximum(worth / (worth[self._active].max(initial=0) or 1), _LEAST_WORTH)
        self._order = np.argsort(-self._worth, kind="stable")
        tastes = capped(likes, -degrees.item_likes[likes.indices], _LIKES_COMPARED)
        self._tastes = with_values(tastes, np.diff(tastes.indptr)[row_of_entries(tastes.indptr)] ** -0.5)
        best = self._order[self._active[self._order]][:_CONSIDERED]
        self._shortlist = self._in_turn(best, self._worth[best], best[:0], _SHORTLIST).positions

    def best(self, count: int, allowed: Bools, picked: Ints, near: Ranking) -> Ranking:
        """The next people for someone who has `picked` some, and whose nearest neighbours are `near`.

        The nearest is worth as much as the best guide. Only where nobody allowed is active do others count.
        """
        allowed = active if (active := allowed & self._active).any() else allowed
        people = self._shortlist[allowed[self._shortlist]]
        if len(people) < count:
            people = np.append(people, self._order[allowed[self._order]][:count])
        near = near.keep(allowed[near.positions] & (near.scores > 0))
        people = np.union1d(people, near.positions)
        scores = self._worth[people]
        scores[np.searchsorted(people, near.positions)] += near.scores / near.scores.max(initial=0)
        return self._in_turn(people, scores, picked[:_PICKS_COMPARED], count)

    def _in_turn(self, people: Ints, scores: Floats, picked: Ints, count: int) -> Ranking:
        """The best person, then the best of what is left once their likes are discounted, and so on."""
        tastes, scores, waiting = take_rows(self._tastes, people), scores.copy(), np.ones(len(people), bool)
        scratch, chosen = np.zeros(tastes.shape[1]), list[int]()
        for person in picked:
            scores *= self._unlike(person, tastes, scratch)
        for _ in range(min(count, len(people), _SHORTLIST)):
            chosen.append(place := int(np.argmax(np.where(waiting, scores, -1))))
            waiting[place] = False
            scores[waiting] *= self._unlike(people[place], tastes, scratch)[waiting]
        rest = np.flatnonzero(waiting)
        order = np.append(np.array(chosen, int), rest[np.argsort(-scores[rest], kind="stable")])[:count]
        sources = np.full(len(order), Source.POPULAR, np.uint8)
        return Ranking(np.array([0, len(order)]), people[order], scores[order], sources)

    def _unlike(self, person: int, tastes: Matrix, scratch: Floats) -> Floats:
        span = slice(*self._tastes.indptr[person : person + 2])
        items = self._tastes.indices[span]
        scratch[items] = self._tastes.data[span]
        cosines = tastes @ scratch
        scratch[items] = 0
        factors: Floats = np.maximum((1 - cosines) ** VARIETY, _LEAST_FACTOR)
        return factors


def _freshness(graph: Guarded) -> Floats:
    """1 for someone who has liked something today, and less the longer ago that was."""
    likes, fresh = graph.pooled_likes, np.zeros(len(graph.users))
    if (clock := Clock.of(graph)) is None:
        return fresh + 1
    np.maximum.at(fresh, row_of_entries(likes.indptr), decay(clock.ages(times_of(graph, likes)), HALF_LIFE))
    return fresh
