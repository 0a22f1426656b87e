"""Katz similarity on the trust network, after Duricic et al. (2018)."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from graphrec.algorithms.base import damping
from graphrec.algorithms.neighbours import NeighbourScorer
from graphrec.algorithms.parameters import Katz
from graphrec.algorithms.select import Product
from graphrec.algorithms.series import spectral_radius, summed_walks
from graphrec.algorithms.vectors import LANES
from graphrec.algorithms.walks import Network, in_parts, without
from graphrec.core.arrays import Bools, Floats, Ints
from graphrec.core.breakdown import Route, Signal
from graphrec.core.people import People
from graphrec.core.ranking import Ranking
from graphrec.core.scorer import Rules
from graphrec.core.snapshot import Snapshot
from graphrec.errors import GraphrecError

PAPER_ALPHA = 0.008
LISTED_HOPS = 4
"""Explanations list walks up to this length, and name the longer ones as one part."""

_SPARSE_HOPS = 3


class KatzScorer(NeighbourScorer):
    """`S = sum of (alpha A)^l`, then the degree norm, the row norm and the boost."""

    def __init__(self, snapshot: Snapshot, rules: Rules, parameters: Katz) -> None:
        super().__init__(snapshot, rules, parameters.k)
        self.parameters = parameters
        self.network = Network(snapshot, parameters.direction)
        self.boost = parameters.boost and parameters.depth > 1
        self.alpha = self._choose_alpha()
        self._end = self._degree_scale(snapshot.degrees.trusted_by, snapshot.degrees.trusts)

    def nearest(self, people: People, count: int, among: Bools) -> Ranking:
        return Ranking.join([self._nearest(part, count, among) for part in self._parts(people)])

    def signals(self, person: People, similarity: Floats, weight: Floats) -> tuple[Signal, ...]:
        depth, first, hop = self.parameters.depth, self.network.first_hop(person), self.network.hop(person)
        routes = tuple(
            Route((first, *[hop] * more), self.alpha**more) for more in range(int(min(depth, LISTED_HOPS)))
        )
        total = summed_walks(self.network, person, self.alpha, depth)[0] if depth > LISTED_HOPS else None
        if not self.boost:
            return (Signal("trust", self.source, similarity, weight, routes, total),)
        direct = first.matrix.toarray()[0] > 0
        return (
            Signal("direct trust", self.source, similarity * direct, weight * direct, routes[:1]),
            Signal("trust", self.source, similarity * ~direct, weight * ~direct, routes[1:], total),
        )

    def _choose_alpha(self) -> float:
        alpha = self.parameters.alpha
        if self.parameters.depth != math.inf:
            return alpha or PAPER_ALPHA
        radius = spectral_radius(self.network.matrix)
        if alpha and alpha * radius >= 1 - 1e-9:
            raise GraphrecError(
                f"The Katz series diverges with alpha {alpha:g}: on this graph alpha must be below "
                f"{1 / radius:.4g}, one over the spectral radius {radius:.4g}. "
                "Leave alpha out to get half of that limit, or set a finite depth."
            )
        # Rounded, so that a few new edges do not move every score.
        return alpha or float(f"{0.5 / (radius or 1):.4g}")

    def _degree_scale(self, trusted_by: Ints, trusts: Ints) -> Floats:
        norm = self.parameters.degree_norm
        return damping(trusted_by + trusts if norm == "combined" else trusted_by, norm != "none")

    def _parts(self, people: People) -> Iterator[People]:
        """The users, in parts whose walks fit in memory."""
        depth, rows = self.parameters.depth, np.arange(len(people))
        if depth < _SPARSE_HOPS:
            yield people
        elif depth == _SPARSE_HOPS:
            reached = self.network.own_edges(people).astype(bool) @ self.network.degrees
            yield from map(people.take, in_parts(rows, np.minimum(reached, len(self._end))))
        else:
            yield from (people.take(rows[start : start + LANES]) for start in range(0, len(rows), LANES))

    def _walks(self, people: People) -> Product:
        """The rows of `S / alpha`. Under the boost they leave out the users' direct contacts."""
        depth, first = self.parameters.depth, self.network.first_step(people)
        banned = people.excluded + first if self.boost else people.excluded
        if depth > _SPARSE_HOPS:
            dense = summed_walks(self.network, people, self.alpha, depth)
            if not np.isfinite(dense.max(initial=0)):
                raise GraphrecError(f"Katz scores overflow at depth {depth:g}. Choose a smaller alpha.")
            return Product(banned, dense=dense)
        if depth == 1:
            return Product(banned, extra=first)
        shorter = first
        if depth == _SPARSE_HOPS:
            shorter = first + self.alpha * without(first @ self.network.matrix, people.distrusts)
        return Product(banned, self.alpha * shorter, self.network.unpacked, first)

    def _nearest(self, people: People, count: int, among: Bools) -> Ranking:
        norm = self.parameters.row_norm
        near, norms = self._walks(people).best_and_norms(count, self._end, among, self.source, norm)
        if norm == "none":
            own = self._degree_scale(np.diff(people.trusted_by.indptr), np.diff(people.trusts.indptr))
            norms = 1 / (self.alpha * own.astype(np.float64))
        near = replace(near, scores=near.scores / np.repeat(norms, near.lengths))
        if not self.boost:
            return near
        both = self.network.own_edges(people) + near.as_matrix(len(among))
        return Product(people.excluded, extra=both).best(count, among, self.source)
