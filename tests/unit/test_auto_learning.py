"""What `auto` learns, from what, and when it learns again."""

import json
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from graphrec.core.arrays import empty_matrix
from graphrec.core.guard import guarded
from graphrec.core.ids import IdIndex
from graphrec.core.scorer import Rules
from graphrec.core.snapshot import Edges, Snapshot
from graphrec.evaluation.shuffle import rewire_trust
from graphrec.methods import blocks
from graphrec.methods.auto import holdouts, learn, terms
from graphrec.methods.auto.examples import make_batches
from graphrec.methods.auto.features import Normalisation
from graphrec.methods.auto.fit import fit
from graphrec.methods.auto.formula import Context, Formula
from graphrec.methods.auto.loss import SHARPNESS, derivatives, log_scores, loss_of
from graphrec.methods.auto.scorer import AutoScorer
from graphrec.methods.auto.weights import INITIAL, rows_of, without
from graphrec.methods.registry import resolve
from tests.reference import random_snapshot

AUTO = resolve("auto")
USERS, ITEMS, CLUBS = 900, 200, 20


def clubs(seed=0):
    """People trust within their club. Half of their likes go to its items, and half to what is popular."""
    rng = np.random.default_rng(seed)
    raters = np.repeat(np.arange(USERS), rng.integers(1, 9, USERS))
    in_club = raters % CLUBS + CLUBS * rng.integers(ITEMS // CLUBS, size=len(raters))
    things = np.where(rng.random(len(raters)) < 0.5, in_club, ITEMS * rng.random(len(raters)) ** 4).astype(
        int
    )
    trusters = np.repeat(np.arange(USERS), 3)
    trusted = trusters % CLUBS + CLUBS * rng.integers(USERS // CLUBS, size=len(trusters))
    return Snapshot.build(
        IdIndex("user", range(USERS)),
        IdIndex("item", range(ITEMS)),
        [Edges(raters, things)],
        [Edges(trusters, trusted)],
    )


@pytest.fixture(scope="module")
def graph():
    return clubs()


@pytest.fixture(scope="module")
def learned(graph):
    return AUTO.learn(graph)


def newcomers_hits(snapshot, methods):
    """How many likes of a third of the users each method finds, after learning without them."""
    tested = np.arange(0, USERS, 3)
    train = snapshot.keep_ratings(snapshot.ratings.tocoo().row % 3 != 0)
    for name, learned in methods:
        method = resolve(name)
        scorer = method.build(train, learned or method.learn(train))
        best = scorer.lists(scorer.snapshot.people(tested), 10).items
        yield snapshot.likes[tested[best.rows], best.positions].sum()


def test_trust_is_used_where_it_tells_taste(graph):
    auto, popular = newcomers_hits(graph, [("auto", None), ("popular", None)])
    assert auto > 1.5 * popular


def test_rewired_trust_is_learned_to_be_worthless(graph, learned):
    methods = [("auto", None), ("auto", learned), ("trust-diffusion", None), ("popular", None)]
    auto, misled, fixed_formula, popular = newcomers_hits(rewire_trust(graph, 0), methods)
    assert auto > 0.96 * popular
    assert max(misled, fixed_formula) < 0.96 * auto


def test_what_is_learned_is_small_plain_and_the_same_on_any_threads(graph, learned, monkeypatch):
    assert min(learned["users"].values()) >= learn.FEWEST_USERS
    assert len(json.dumps(learned)) < 8000
    monkeypatch.setattr(blocks, "thread_count", lambda: 5)
    assert AUTO.learn(clubs()) == json.loads(json.dumps(learned))


def test_weights_are_kept_until_the_graph_changes_much(graph, learned, monkeypatch):
    monkeypatch.setattr(learn, "FEWEST_USERS", USERS + 1)
    chance = np.random.default_rng(0).random(graph.ratings.nnz)
    assert AUTO.learn(graph.keep_ratings(chance > 0.03), learned) is learned
    for changed in (graph.keep_ratings(chance > 0.4), rewire_trust(graph, 0), clubs(1)):
        assert AUTO.learn(changed, learned)["minhash"] != learned["minhash"]
    dated = AUTO.learn(replace(graph, times=chance * 1e8), learned)
    assert terms.TRENDING in dated["weights"]["newcomers"].keys() - learned["weights"]["newcomers"]


def test_a_state_of_the_previous_format_is_learned_afresh():
    small = random_snapshot(0)
    old = {"format": 3, "yardstick": [1040, 1.5], "weights": {"newcomers": {}}, "sketch": {"likes": []}}
    assert AUTO.learn(small, old) == AUTO.learn(small)
    worth = {"types": {"RATED": [4.0, 1.0]}, "likes": small.likes.nnz}
    assert AUTO.learn(small, old | {"worth": worth}) == AUTO.learn(small)
    assert len(AUTO.build(small, old).lists(small.people([0]), 5).items.positions) == 5


def test_a_small_graph_keeps_the_initial_weights():
    for group, parts in AUTO.learn(random_snapshot(0))["weights"].items():
        assert parts.keys() == INITIAL[group].keys() - terms.NEED_TIMES - terms.NEED_TAGS
        for name, part in parts.items():
            assert_allclose(part, INITIAL[group][name])


@pytest.mark.parametrize("missing", ["trust", "ratings"])
def test_learning_needs_neither_trust_nor_ratings(graph, missing):
    if missing == "trust":
        snapshot = replace(graph, trust=empty_matrix(USERS, USERS))
    else:
        snapshot = graph.keep_ratings(np.zeros(graph.ratings.nnz, bool))
    lists = AUTO.build(snapshot, AUTO.learn(snapshot)).lists(snapshot.people(np.arange(USERS)), 10, 1)
    assert set(lists.items.lengths) == {10 if missing == "trust" else 0}
    assert lists.neighbours.lengths.mean() > 0.9


def test_some_newcomers_are_learned_from_as_if_nobody_trusted_them(graph):
    [holdout] = holdouts.light_users(guarded(graph), np.random.default_rng(0))
    users = holdout.users["newcomers"]
    stated, shown = holdout.visible.people(users), holdout.people(users)
    before, after = (np.diff(each.trusted_by.indptr) for each in (stated, shown))
    assert 0.1 < np.mean(after != before) < 0.3
    assert not after[after != before].any()
    assert (shown.trusts != stated.trusts).nnz == shown.likes.nnz == 0


def examples(graph, group, count):
    hide = holdouts.light_users if group == "newcomers" else holdouts.random_likes
    holdout = next(hide(guarded(graph), np.random.default_rng(0)))
    context = Context(holdout.visible, holdout.visible.degrees.user_likes > 0, Normalisation.of(graph))
    weights, users = context.usable(INITIAL[group]), holdout.users[group][:count]
    return list(make_batches(Formula(context, group, weights), holdout, users, weights)), weights, holdout


@pytest.mark.parametrize("group", INITIAL)
def test_training_scores_candidates_as_the_scorer_would_without_the_hidden_likes(graph, group, monkeypatch):
    monkeypatch.setattr(holdouts, "_UNFOLLOWED_SHARE", 0)
    [batch], weights, holdout = examples(graph, group, 1)
    [user], visible = holdout.users[group][:1], holdout.visible
    if group == "newcomers":
        visible = visible.keep_ratings(visible.ratings.tocoo().row != user)
    scores = AutoScorer(visible, Rules(), INITIAL, Normalisation.of(graph)).rows(visible.people([user]))[0]
    found = np.exp(log_scores(batch, weights)[batch.wanted])
    assert len(found)
    assert np.isclose(found[:, None], scores[holdout.hidden[[user]].indices], rtol=2e-3).any(axis=1).all()


@pytest.mark.parametrize("group", INITIAL)
def test_the_derivatives_are_those_of_the_loss(graph, group):
    [batch], weights, _ = examples(graph, group, 60)
    weights = weights | {SHARPNESS: np.full((1, batch.features.shape[1]), 0.1)}
    direction = np.random.default_rng(0).normal(size=np.concatenate(list(weights.values())).shape)

    def moved(start, step):
        return {name: start[name] + step * direction[rows_of(weights)[name]] for name in start}

    slope = (loss_of(batch, moved(weights, 1e-4)) - loss_of(batch, moved(weights, -1e-4))) / 2e-4
    assert_allclose(derivatives(batch, weights).gradient @ direction.ravel(), slope, rtol=1e-4)
    batch = replace(batch, values=without(batch.values, terms.DENSE))
    up, down = (derivatives(batch, moved(weights, step)).gradient for step in (1e-3, -1e-3))
    assert_allclose(derivatives(batch, weights).hessian @ direction.ravel(), (up - down) / 2e-3, 1e-2, 0.05)


@pytest.mark.parametrize("group", INITIAL)
def test_the_fit_settles_whatever_the_start_and_the_rounding(graph, group):
    batches, prior, _ = examples(graph, group, 600)
    rng = np.random.default_rng(0)
    rounded = [
        replace(batch, values={n: v * rng.normal(1, 1e-6, v.shape) for n, v in batch.values.items()})
        for batch in batches
    ]
    start = {name: part + rng.normal(0, 0.03, part.shape) for name, part in prior.items()}
    one, other = fit(batches, prior, prior), fit(rounded, prior, start)
    assert max(np.abs(one[name] - prior[name]).max() for name in prior) > 0.3
    assert max(np.abs(one[name] - other[name]).max() for name in prior) < 2e-3


def test_a_graph_where_nothing_can_be_predicted_keeps_finite_weights():
    own_items = Edges(np.arange(600) // 2, np.arange(600))
    ring = Edges(np.arange(300), np.roll(np.arange(300), 1))
    snapshot = Snapshot.build(IdIndex("user", range(300)), IdIndex("item", range(600)), [own_items], [ring])
    learned = json.loads(json.dumps(AUTO.learn(snapshot), allow_nan=False))
    assert set(AUTO.build(snapshot, learned).lists(snapshot.people([0, 1]), 10).items.lengths) == {10}
