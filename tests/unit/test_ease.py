"""EASE against ridge regressions solved one item at a time."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from graphrec.core.ranking import Source
from graphrec.core.scorer import Rules
from graphrec.errors import UsageError
from graphrec.methods import ease, plain
from graphrec.methods.registry import resolve
from tests.reference import random_snapshot, ridge_weights


@pytest.mark.parametrize("count", [12, 30])
@pytest.mark.parametrize("dense_share", [0, 0.2, 1])
def test_ease_is_a_ridge_regression_over_the_most_liked_items(count, dense_share, monkeypatch):
    monkeypatch.setattr(ease, "_DENSE_SHARE", dense_share)
    for module in (ease, plain):
        monkeypatch.setattr(module, "_CELLS_AT_ONCE", 100)
    snapshot = random_snapshot(1, weighted=True)
    likes = snapshot.likes.toarray().astype(float)
    covered = np.argsort(-(likes > 0).sum(0), kind="stable")[:count]
    expected = np.zeros_like(likes)
    expected[:, covered] = np.maximum(likes[:, covered] @ ridge_weights(likes[:, covered], 5), 0)

    scorer = resolve("ease", {"items": count, "penalty": 5}).build(snapshot, {}, Rules(backfill=False))
    people = snapshot.people(np.arange(40))
    assert_allclose(scorer.rows(people), expected, atol=1e-6)
    best = scorer.lists(people, 3).items
    heads = -np.sort(-expected * (snapshot.seen.toarray() == 0))[:, :3]
    assert_allclose(best.scores, heads[heads > 0], atol=1e-6)


def test_items_past_the_limit_come_only_as_popular_ones():
    snapshot = random_snapshot(2)
    covered = np.argsort(-snapshot.degrees.item_likes, kind="stable")[:5]
    scorer = resolve("ease", {"items": 5}).build(snapshot, {})
    best = scorer.lists(snapshot.people(np.arange(40)), 8).items
    assert set(best.lengths) == {8}
    assert set(best.positions[best.sources == Source.RATINGS]) == set(covered)


def test_more_items_than_memory_allows_are_refused():
    with pytest.raises(UsageError, match="12,000"):
        resolve("ease", {"items": 100_000})
