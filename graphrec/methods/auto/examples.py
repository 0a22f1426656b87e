"""Makes training examples: users, likes hidden from them, and the items that compete with those."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from graphrec.core.arrays import Floats, Ints, empty_matrix
from graphrec.kernels.auto_terms import NO_SLOT, gather
from graphrec.kernels.product import unpacked
from graphrec.methods.auto.features import ESTABLISHED, NEWCOMERS, popularity_terms
from graphrec.methods.auto.formula import Evidence, Formula
from graphrec.methods.auto.holdouts import Holdout
from graphrec.methods.auto.loss import Batch, log_scores
from graphrec.methods.auto.terms import CHANNELS, DENSE, TAGS, TRENDING
from graphrec.methods.auto.weights import Weights
from graphrec.methods.blocks import map_blocks

CANDIDATES = {NEWCOMERS: 64, ESTABLISHED: 100}
_NEW_CANDIDATES, _TRENDING_CANDIDATES = 12, 24
_BATCH = 256
_BEST_GAIN = np.cumsum(1 / np.log2(np.arange(2, 12)))


def make_batches(formula: Formula, holdout: Holdout, users: Ints, weights: Weights) -> Iterator[Batch]:
    """Candidates are the best items under `weights`. A user with no hidden like among them is left out."""
    blocks = [users[start : start + _BATCH] for start in range(0, len(users), _BATCH)]
    batches = map_blocks(lambda block: _batch(formula, holdout, block, weights), blocks)
    return (batch for batch in batches if len(batch.importance))


def _batch(formula: Formula, holdout: Holdout, users: Ints, weights: Weights) -> Batch:
    evidence, degrees = formula.evidence(holdout.people(users), weights), holdout.visible.degrees
    candidates = _candidates(formula, evidence, holdout)
    hidden, real = holdout.hidden[users], candidates >= 0
    hits = hidden[np.indices(real.shape)[0].ravel(), candidates.ravel()].reshape(real.shape) * real
    rows = np.flatnonzero(hits.any(axis=1))
    candidates, real, hits, counts = candidates[rows], real[rows], hits[rows], np.diff(hidden.indptr)[rows]

    values = {name: each[:, candidates] for name, each in formula.item_terms.items()}
    wanted = hits > 0
    if holdout.leave_one_out:  # Nobody is their own neighbour, but popularity counts their likes.
        likes = np.maximum(degrees.popularity[candidates] - wanted, 0)
        weighted = np.maximum(degrees.weighted_likes[candidates] - hits / counts[:, None], 0)
        values |= popularity_terms(likes, weighted, formula.context.normalisation)
        real &= likes > 0
    values |= _personal_terms(formula, evidence, rows, candidates)
    values = {name: values[name] for name in weights if name in values}
    importance = holdout.importance[users[rows]] * _worth_of_a_hit(counts)
    batch = Batch(evidence.features.T[rows], values, real, wanted & real, importance)
    return _fair(batch, weights) if holdout.leave_one_out else batch


def _worth_of_a_hit(hidden: Ints) -> Floats:
    """As under nDCG@10, and less for a user with more hidden likes than a list can hold."""
    worth: Floats = np.minimum(10 / hidden, 1) ** 0.5 / _BEST_GAIN[np.minimum(hidden, 10) - 1]
    return worth


def _candidates(formula: Formula, evidence: Evidence, holdout: Holdout) -> Ints:
    """Users by items, padded with -1. New and trending items are there even if the weights rank them low."""
    liked = holdout.visible.degrees.item_likes > 0
    kinds = [(CANDIDATES[formula.group], liked, evidence)]
    if TRENDING in evidence.strengths:
        silent = [empty_matrix(*each.shape) for each in evidence.channels]
        impersonal = replace(evidence, channels=silent, dense=evidence.dense[:, :0].copy())
        kinds.append((_TRENDING_CANDIDATES, liked, impersonal))
    if TAGS in evidence.strengths:
        kinds.append((_NEW_CANDIDATES, ~liked, evidence))
    candidates, first = np.full((len(evidence.people), sum(kind[0] for kind in kinds)), -1, np.int32), 0
    for count, allowed, speaking in kinds:
        best = formula.best(speaking, count, allowed)
        candidates[best.rows, first + best.ranks - 1] = best.positions
        first += count
    candidates.sort(axis=1)
    candidates[:, 1:][np.diff(candidates) == 0] = -1
    return candidates


def _personal_terms(formula: Formula, evidence: Evidence, rows: Ints, candidates: Ints) -> dict[str, Floats]:
    """Each part's values, as terms by users by candidates."""
    index, values = formula.index, {}
    places = np.where(candidates >= 0, index.places[candidates], len(index.places))
    slots = np.full(len(index.places) + 1, NO_SLOT, np.uint8)
    for name, (pattern, terms) in evidence.sources.items():
        values[name] = np.zeros((len(terms), *candidates.shape), np.float32)
        gather(unpacked(pattern), terms, rows, index.givers[CHANNELS[name]], places, slots, values[name])
    if dense := formula.dense:
        likes, columns = evidence.people.likes[rows], np.minimum(places, len(dense.head.items))
        for name in DENSE:
            if name in evidence.strengths:
                count = len(evidence.strengths[name])
                alone = np.eye(count, dtype=np.float32)[:, :, None].repeat(len(rows), 2)
                scores = (np.pad(dense.scores(likes, {name: term}), ((0, 0), (0, 1))) for term in alone)
                values[name] = np.array([np.take_along_axis(each, columns, 1) for each in scores])
    return values


def _fair(batch: Batch, weights: Weights) -> Batch:
    """Leave out hidden likes that are candidates only because their own popularity counted them."""
    scores, others = log_scores(batch, weights), batch.real & ~batch.wanted
    last = np.min(scores, axis=1, where=others, initial=np.inf, keepdims=True)
    unfair = batch.wanted & (scores < last) & batch.real.all(axis=1, keepdims=True)
    return replace(batch, real=batch.real & ~unfair, wanted=batch.wanted & ~unfair)
