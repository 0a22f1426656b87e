"""Scores users with learned weights."""

from collections.abc import Iterator
from dataclasses import replace
from threading import Lock

import numpy as np

from graphrec.core.arrays import Bools, Floats, Ints, Matrix, identity, with_values
from graphrec.core.breakdown import Breakdown, ItemSignal, Signal, TagSignal
from graphrec.core.ranking import Ranking, Source
from graphrec.core.scorer import Lists, Rules
from graphrec.core.snapshot import Snapshot
from graphrec.core.support import Support
from graphrec.core.user_batch import UserBatch
from graphrec.kernels.dense import add_sparse_product
from graphrec.kernels.product import Product, unpacked
from graphrec.methods.auto.features import ESTABLISHED, NEWCOMERS, Normalisation
from graphrec.methods.auto.formula import Context, Evidence, Formula, damped
from graphrec.methods.auto.support import support
from graphrec.methods.auto.terms import (
    CHANNELS,
    DENSE,
    FACTORS,
    PEOPLE,
    POPULAR,
    PRIORS,
    SIGNALS,
    TAGS,
    TRENDING,
    Channel,
)
from graphrec.methods.auto.weights import Weights
from graphrec.methods.base import BaseScorer

_BUILDING = Lock()
_AT_ONCE = 512
"""Each user may have thousands of neighbours, so a larger block is scored in pieces."""


class AutoScorer(BaseScorer):
    """The formula of `terms`, with one set of weights for newcomers and one for users with a like."""

    def __init__(
        self, snapshot: Snapshot, rules: Rules, weights: dict[str, Weights], normalisation: Normalisation
    ) -> None:
        super().__init__(snapshot, rules)
        self._context = Context(snapshot, self.eligible, normalisation)
        self.weights = {group: self._context.usable(each) for group, each in weights.items()}
        self._formulas: dict[str, Formula] = {}

    def lists(
        self,
        people: UserBatch,
        top: int,
        similar: int = 0,
        *,
        items: Bools | None = None,
        users: Bools | None = None,
    ) -> Lists:
        order: list[Ints] = [np.empty(0, np.int64)]
        best, near = [], []
        for rows, formula, evidence in self._pieces(people):
            nothing = Ranking.empty(len(rows))
            best.append(formula.best(evidence, top, self.allowed_items(items)) if top else nothing)
            near.append(_nearest(evidence, similar, self.allowed_users(users)) if similar else nothing)
            order.append(rows)
        if len(best) == 1:
            return Lists(best[0], near[0])
        back = np.argsort(np.concatenate(order))
        return Lists(Ranking.join(best).take(back), Ranking.join(near).take(back))

    def rows(self, people: UserBatch) -> Floats:
        scores = np.empty(people.likes.shape, np.float32)
        for rows, formula, evidence in self._pieces(people):
            total = _positive_parts(formula, evidence)
            if formula.dense:
                covered = formula.dense.head.items
                total[:, covered] += damped(total[:, covered], evidence.dense) * evidence.dense
            scores[rows] = total * np.exp(_item_parts(formula, evidence, *FACTORS))
        return scores

    def breakdown(self, person: UserBatch) -> Breakdown:
        ((_, formula, evidence),) = self._pieces(person)
        signals, models, tags = [], [], None
        for name, weights in evidence.weights.items():
            given = formula.givers[CHANNELS[name]]
            if name in PEOPLE:
                signals.append(_people_signal(name, weights, given, evidence))
            elif name == TAGS:
                tags = TagSignal(weights.toarray()[0], given)
            else:
                rows = given[weights.indices]
                values = with_values(rows, rows.data * np.repeat(weights.data, np.diff(rows.indptr)))
                models.append(ItemSignal(name, weights.indices, np.arange(given.shape[1]), values))
        if dense := formula.dense:
            share = damped(_positive_parts(formula, evidence)[:, dense.head.items], evidence.dense)[0]
            held = (name for name in DENSE if name in evidence.strengths)
            models += [dense.signal(person.likes, name, evidence.strengths[name], share) for name in held]
        return Breakdown(
            tuple(signals),
            tuple(models),
            _item_parts(formula, evidence, POPULAR)[0],
            np.exp(_item_parts(formula, evidence, *FACTORS)[0]),
            trending=_item_parts(formula, evidence, TRENDING)[0] if TRENDING in evidence.strengths else None,
            tags=tags,
        )

    def supports(self, people: UserBatch, listed: Ranking) -> Iterator[tuple[Ints, Support]]:
        for rows, formula, evidence in self._pieces(people):
            own = listed if len(rows) == len(people) else listed.take(rows)
            yield rows, support(formula, evidence, own)

    def _pieces(self, people: UserBatch) -> Iterator[tuple[Ints, Formula, Evidence]]:
        established = np.diff(people.likes.indptr) > 0
        for group, members in ((NEWCOMERS, ~established), (ESTABLISHED, established)):
            everyone = np.flatnonzero(members)
            for start in range(0, len(everyone), _AT_ONCE):
                rows, formula = everyone[start : start + _AT_ONCE], self._formula(group)
                piece = people if len(rows) == len(people) else people.take(rows)
                if len(people) > 1:
                    yield rows, formula, formula.evidence(piece, self.weights[group])
                    continue
                if formula not in people.derived:  # Evidence holds its users, so a copy avoids a cycle.
                    people.derived[formula] = formula.evidence(replace(people), self.weights[group])
                yield rows, formula, people.derived[formula]

    def _formula(self, group: str) -> Formula:
        """Built when a user first needs it, since a newcomer needs no item model."""
        if group not in self._formulas:
            with _BUILDING:
                if group not in self._formulas:
                    self._formulas[group] = Formula(self._context, group, self.weights[group])
        return self._formulas[group]


def _item_parts(formula: Formula, evidence: Evidence, *names: str) -> Floats:
    """The sum of these priors, or of these factors' logarithms, for every user and item."""
    sums = np.zeros(evidence.people.likes.shape, np.float32)
    for name in names:
        for strengths, values in zip(
            evidence.strengths.get(name, ()), formula.item_terms.get(name, ()), strict=True
        ):
            sums += strengths[:, None] * values
    return sums


def _positive_parts(formula: Formula, evidence: Evidence) -> Floats:
    sums = _item_parts(formula, evidence, *PRIORS)
    for weights, given in zip(evidence.channels, formula.givers, strict=True):
        add_sparse_product(weights, unpacked(given), sums)
    return sums


def _people_signal(name: str, weights: Matrix, given: Matrix, evidence: Evidence) -> Signal:
    """That someone's likes are recent makes them count for more, and the person no more similar."""
    part, weight = PEOPLE[name], weights.toarray()[0]
    source, routes = SIGNALS[part.signal].source, evidence.neighbours[part.signal].routes()
    if part.recent:
        return Signal(name, source, np.zeros_like(weight), weight, routes, likes=given)
    return Signal(name, source, weight, weight, routes)


def _nearest(evidence: Evidence, count: int, allowed: Bools) -> Ranking:
    """People by their total weight, each labelled by its larger part."""
    by_trust, by_ratings = evidence.channels[Channel.TRUST], evidence.channels[Channel.RATINGS]
    total = Product(evidence.people.excluded, identity(by_trust.shape[0]), unpacked(by_ratings), by_trust)
    near = total.best(count, allowed, Source.TRUST)
    if not by_ratings.nnz or not len(near.positions):
        return near
    trusted = 2 * by_trust[near.rows, near.positions] >= near.scores
    return replace(near, sources=np.where(trusted, Source.TRUST, Source.RATINGS).astype(np.uint8))
