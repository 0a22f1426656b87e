"""Evaluates `auto`'s terms on one snapshot, for one group of users."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from graphrec.core.arrays import (
    Bools,
    Floats,
    Matrix,
    empty_matrix,
    identity,
    keep_entries,
    matrix,
    row_starts,
    with_values,
)
from graphrec.core.clock import Clock
from graphrec.core.edges import pairs_of
from graphrec.core.ranking import Ranking
from graphrec.core.snapshot import Snapshot
from graphrec.core.user_batch import UserBatch
from graphrec.kernels import auto_terms
from graphrec.methods.auto import terms
from graphrec.methods.auto.dense_models import DenseModels
from graphrec.methods.auto.features import NEWCOMERS, Normalisation, UserFeatures, popularity_terms
from graphrec.methods.auto.index import TopKIndex
from graphrec.methods.auto.recency import Recency
from graphrec.methods.auto.signals import Neighbours, Signals
from graphrec.methods.auto.similar_items import similar_items
from graphrec.methods.auto.tag_model import TagModel
from graphrec.methods.auto.terms import CHANNELS, DENSE, PEOPLE, Channel
from graphrec.methods.auto.weights import Weights, strengths, without


class Sources(NamedTuple):
    """The people, own likes or tags that speak for each user, and in rows what each term makes of them."""

    pattern: Matrix
    terms: Floats


@dataclass(frozen=True, eq=False)
class Evidence:
    """What speaks for items, for a block of users. `weights` holds each sparse part's weighted sources."""

    people: UserBatch
    features: Floats
    strengths: dict[str, Floats]
    neighbours: dict[str, Neighbours]
    sources: dict[str, Sources]
    weights: dict[str, Matrix]
    channels: list[Matrix]
    dense: Floats
    """The dense models' scores for the items that they cover."""


class Context:
    """What both groups of users need of one snapshot."""

    def __init__(self, snapshot: Snapshot, eligible: Bools, normalisation: Normalisation) -> None:
        degrees, clock = snapshot.degrees, Clock.of(snapshot)
        self.snapshot, self.normalisation = snapshot, normalisation
        self.signals, self.features = Signals(snapshot, eligible), UserFeatures(snapshot, normalisation)
        self.recency = clock and Recency(snapshot, clock)
        self.item_terms = popularity_terms(degrees.popularity, degrees.weighted_likes, normalisation)
        if self.recency:
            self.item_terms |= self.recency.item_terms(normalisation)

    def usable(self, weights: Weights) -> Weights:
        """The weights of the parts that this graph has the data for."""
        weights = without(weights, () if self.recency else terms.NEED_TIMES)
        return without(weights, () if self.snapshot.tags else terms.NEED_TAGS)


class Formula:
    """The parts of a group's score that have these `names`. It builds the item models that they need."""

    def __init__(self, context: Context, group: str, names: Collection[str]) -> None:
        snapshot = context.snapshot
        self.context, self.group = context, group
        self.item_terms = {name: values for name, values in context.item_terms.items() if name in names}
        self.dense = DenseModels(snapshot, names) if set(DENSE) & set(names) else None
        self._tags = None
        if snapshot.tags and terms.TAGS in names:
            self._tags = TagModel(snapshot.tags.matrix, snapshot.degrees.item_likes)
        used = {CHANNELS[name] for name in names if name in CHANNELS}
        self.givers = [
            self._giver(channel) if channel in used else empty_matrix(0, len(snapshot.items))
            for channel in Channel
        ]
        """For each channel, what its sources give to items."""

    @cached_property
    def index(self) -> TopKIndex:
        return TopKIndex(self.context.snapshot.degrees.item_likes, self.item_terms, self.givers)

    def evidence(self, people: UserBatch, weights: Weights) -> Evidence:
        context = self.context
        if self.group == NEWCOMERS:
            features = context.features.of_newcomers(people)
        else:
            idle = context.recency.idle(people) if context.recency else np.zeros(len(people))
            features = context.features.of_established(people, idle)
        strong = strengths(weights, features)
        signals = dict.fromkeys(PEOPLE[name].signal for name in weights if name in PEOPLE)
        neighbours = {signal: context.signals.nearest(signal, people) for signal in signals}
        sources = {name: self._sources(name, people, neighbours) for name in weights if name in CHANNELS}
        sources = {name: found for name, found in sources.items() if found.pattern.nnz}
        weighted = {name: _weighted(found, strong[name]) for name, found in sources.items()}
        channels = [
            added(
                [each for name, each in weighted.items() if CHANNELS[name] == channel],
                len(people),
                giver.shape[0],
            )
            for channel, giver in enumerate(self.givers)
        ]
        dense = np.empty((len(people), 0), np.float32)
        if self.dense:
            dense = self.dense.scores(people.likes, {name: strong[name] for name in DENSE if name in strong})
        return Evidence(people, features, strong, neighbours, sources, weighted, channels, dense)

    def best(self, evidence: Evidence, top: int, allowed: Bools) -> Ranking:
        seen = evidence.people.seen
        return self.index.best(evidence.channels, evidence.dense, evidence.strengths, seen, top, allowed)

    def _giver(self, channel: Channel) -> Matrix:
        snapshot, recency = self.context.snapshot, self.context.recency
        if channel in (Channel.RECENT_TRUST, Channel.RECENT_RATINGS) and recency:
            return recency.recent_likes
        if channel is Channel.SIMILAR_ITEMS:
            return similar_items(snapshot)
        if channel is Channel.SAME_ITEM:
            return identity(len(snapshot.items))
        return self._tags.items if channel is Channel.TAGS and self._tags else snapshot.likes

    def _sources(self, name: str, people: UserBatch, neighbours: dict[str, Neighbours]) -> Sources:
        own, recency = people.likes, self.context.recency
        if name in PEOPLE:
            near = neighbours[PEOPLE[name].signal].similarities
            return Sources(near, self.context.signals.terms(name, near))
        if name == terms.TAGS and self._tags:
            own = self._tags.profiles(own)
        elif name == terms.LATEST and recency:
            own = with_values(own, recency.latest(people))
        elif name == terms.AGAIN:
            liked, seen = pairs_of(own), pairs_of(people.seen)
            own = keep_entries(own, seen.searchsorted(liked) == seen.searchsorted(liked, "right"))
        return Sources(own, own.data[None])


def _weighted(sources: Sources, strengths: Floats) -> Matrix:
    weights = np.zeros(sources.pattern.nnz, np.float32)
    auto_terms.mix(sources.pattern.indptr, sources.terms, strengths, weights)
    return with_values(sources.pattern, weights)


def added(matrices: Sequence[Matrix], height: int, width: int) -> Matrix:
    """The sum. Unlike scipy's, it orders a row's columns the same way whatever other rows the block has."""
    matrices = [each for each in matrices if each.nnz]
    if len(matrices) < 2:
        return matrices[0] if matrices else empty_matrix(height, width)
    stack = (
        row_starts(np.concatenate([np.diff(each.indptr) for each in matrices])).astype(np.int32),
        np.concatenate([each.indices for each in matrices]).view(np.uint32),
        np.concatenate([each.data for each in matrices]),
    )
    room = len(stack[1]) + 1
    total = np.zeros(height + 1, np.int32), np.empty(room, np.uint32), np.empty(room, np.float32)
    auto_terms.add_stacked(stack, np.zeros(width, np.float32), total)
    size = total[0][-1]
    return matrix(total[2][:size], total[1][:size].view(np.int32), total[0], width)


def damped(base: Floats, dense: Floats) -> Floats:
    """The share of the dense models' score that counts. Objections fade, so that scores stay positive."""
    share: Floats = np.divide(base, base - dense, out=np.ones_like(base), where=dense < 0)
    return share
