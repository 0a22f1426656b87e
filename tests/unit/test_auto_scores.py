"""`auto`'s scores against its formula written densely, under arbitrary weights."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import nnls
from scipy.sparse import csr_array

from graphrec.core.clock import DAY, Clock
from graphrec.core.ids import IdIndex
from graphrec.core.ranking import Source
from graphrec.core.scorer import Rules
from graphrec.core.snapshot import Edges, Snapshot
from graphrec.core.tags import Tags
from graphrec.methods.auto import bounds, similar_items, terms
from graphrec.methods.auto.bounds import in_steps
from graphrec.methods.auto.features import Normalisation
from graphrec.methods.auto.scorer import AutoScorer
from graphrec.methods.auto.tag_model import APPEAL
from graphrec.methods.auto.weights import INITIAL
from graphrec.methods.registry import resolve
from tests.reference import adjacency, count, gates, others, random_snapshot, ridge_weights


def shaken(snapshot, seed, without=()):
    rng = np.random.default_rng(seed)
    weights = {
        group: {
            name: part + rng.normal(0, 0.1, part.shape) for name, part in parts.items() if name not in without
        }
        for group, parts in INITIAL.items()
    }
    return AutoScorer(snapshot, Rules(), weights, Normalisation(1000, 2.0, [-0.5, -0.5, 0.2, 0]))


def dated_and_tagged(snapshot, tags=6):
    """Times on whole days, so that some tie. Every tenth like can be recommended again."""
    rng, size = np.random.default_rng(0), snapshot.ratings.nnz
    held = csr_array((rng.random((len(snapshot.items), tags)) < 2 / tags).astype(np.float32))
    return replace(
        snapshot,
        times=DAY * rng.integers(18_000, 18_200, size).astype(float),
        stops=rng.random(size) > 0.1,
        tags=Tags(tuple(("tag", str(tag)) for tag in range(tags)), held),
    )


def walk_sums(snapshot):
    trust, both, likes = adjacency(snapshot, "out"), adjacency(snapshot, "both"), snapshot.likes.toarray()
    d, open_, other = count(both, 1), gates(snapshot), others(snapshot)
    relays = (both * open_ + (both * open_ * d**-0.5) @ both) * other
    found = {
        terms.TRUSTED: trust,
        terms.TRUSTING: trust.T,
        terms.CO_TRUSTED: (trust.T * open_ * count(trust, 1) ** -0.75) @ trust,
        terms.CIRCLE: (relays * d**-0.75) @ both,
        terms.SHARED: (likes * count(likes, 0) ** -0.35) @ likes.T,
        terms.DIFFUSION: (likes * count(likes, 0) ** -0.75) @ likes.T,
    }
    return {name: values * other * likes.any(axis=1) for name, values in found.items()}


def people_terms(snapshot, likes, recent):
    trust = adjacency(snapshot, "out")
    degrees = np.array([count(likes, 1), count(trust, 0), count(trust, 1), count(trust + trust.T, 1)])
    sums, values = walk_sums(snapshot), {}
    for name, part in terms.PEOPLE.items():
        weights = [
            sums[part.signal] ** power[0] * np.prod(degrees.T ** np.array(power[1:]), 1)
            for power in part.powers
        ]
        sharing = terms.SIGNALS[part.signal].sharing
        given = recent if part.recent else likes
        values[name] = [each / (each.sum(1, keepdims=True) + 1e-30) ** sharing @ given for each in weights]
    return values


def dense_terms(likes):
    liked = likes.any(axis=0)
    voiced = (likes * count(likes, 1)[:, None] ** -0.25)[:, liked]
    scale = count(likes, 0)[liked] ** -0.3
    _, singular, directions = np.linalg.svd(voiced * scale)
    models = {terms.EASE: [ridge_weights(voiced, 13 * (voiced**2).sum(0) ** 0.6)], terms.TASTES: []}
    for rank in terms.RANKS:
        kept = singular**16 / (singular**16 + singular[min(rank, len(singular) * 2 // 3)] ** 16)
        models[terms.TASTES].append(scale[:, None] * (directions.T * kept) @ directions / scale)
    return {name: likes[:, liked] @ each @ np.eye(len(liked))[liked] for name, each in models.items()}


def tag_term(tags, likes):
    def unit(rows):
        return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-30)

    vectors = unit(tags * in_steps(np.log((1 + len(tags)) / (1 + tags.sum(0))) + 1))
    known, lengths = likes.any(0) & tags.any(1), np.log1p(tags.sum(1))
    features = np.column_stack((unit(tags), lengths - lengths[known].mean()))
    logs, given = np.log(in_steps(count(likes, 0)[known], 2)), features[known]
    slopes = np.linalg.solve(given.T @ given + 3 * np.eye(given.shape[1]), given.T @ (logs - logs.mean()))
    return unit(likes @ vectors) @ vectors.T * in_steps(np.exp(APPEAL * features @ slopes), 16)


def time_terms(snapshot, likes):
    """The parts that need times, everyone's recent likes, and the feature for idleness."""
    clock, liked, times = Clock.of(snapshot), likes > 0, snapshot.liked_at.toarray()
    ages, k = np.maximum(clock.today - times // DAY, 0), liked.sum(0)
    faded = {
        days: k * (likes * 0.5 ** np.minimum(ages / days, 40)).sum(0) / np.maximum(likes.sum(0), 1e-30)
        for days in terms.HALF_LIVES
    }
    share = {days: in_steps(max(each.sum(), 1) / k.sum(), 4) for days, each in faded.items()}
    usual = clock.today - clock.usual_day
    age = (np.where(k > 0, (ages * liked).max(0), usual) + 4) / (in_steps(usual, 4) + 4)
    rising = [np.log((in_steps(faded[days]) + 0.5) / (k * share[days] + 0.5)) for days in (8, 128)]
    order = np.sign(times[:, None] - times[:, :, None])
    latest = liked * 0.5 ** (((1 + order) / 2 * liked[:, None]).sum(2) / 8)
    latest *= likes * (liked.sum(1) / np.maximum(latest.sum(1), 1e-30))[:, None]
    values = {
        terms.TRENDING: [
            in_steps(each) / in_steps(max(np.sort(each)[-20:].mean(), 1), 4) / 4 for each in faded.values()
        ],
        terms.RISING: [*rising, np.log(age)],
        terms.LATEST: [latest @ similar_items.similar_items(snapshot)],
    }
    idle = np.log1p(np.min(ages, 1, where=liked, initial=1e9)) / 2 - 1.5
    return values, likes * np.maximum(0.5 ** (ages / 32) - 1 / 16, 0), idle


def user_features(snapshot, idle):
    likes, trust = snapshot.likes.toarray() > 0, adjacency(snapshot, "out") > 0
    k, linked = likes.sum(1), trust | trust.T
    contacts, trusters = linked * gates(snapshot), trust.T * gates(snapshot)
    common = (np.ones(len(k)), np.log1p([trust.sum(0), trust.sum(1)]) - 1.5)
    newcomers = (
        (np.log1p([k, linked.sum(1)]) - 3) @ contacts.T / count(contacts, 1),
        ~trust.any(1) - 0.4,
        ~trust.any(0),
        trusters @ (np.log1p(trust.sum(1)) - 3) / count(trusters, 1),
        contacts.any(1) * (np.log(contacts @ (1 / count(linked, 1)) + 1e-3) / 2 + 1),
    )
    established = (np.log1p(k) - 2.5, likes @ (np.log1p(likes.sum(0)) - 2) / count(likes, 1), idle)
    return {"newcomers": np.vstack(common + newcomers), "established": np.vstack(common + established)}


def formula(scorer):
    """Every user's scores, and their parts from trust and from ratings."""
    snapshot = scorer.snapshot
    likes = snapshot.likes.toarray().astype(float)
    values, recent, idle = {}, likes, np.zeros(len(likes))
    if snapshot.tags:
        values, recent, idle = time_terms(snapshot, likes)
        values[terms.TAGS] = [tag_term(snapshot.tags.matrix.toarray(), likes)]
    k, light = (likes > 0).sum(0), in_steps((likes / count(likes, 1)[:, None]).sum(0))
    logs = np.log1p(np.maximum(k, 1)) - 2
    values |= people_terms(snapshot, likes, recent) | dense_terms(likes)
    values |= {
        terms.SIMILAR: [likes @ similar_items.similar_items(snapshot)],
        terms.AGAIN: [likes * (snapshot.seen.toarray() == 0)],
        terms.POPULAR: [k / 2000, light / 200],
        terms.ITEM_LIKES: [
            logs,
            logs**2 / 4,
            np.log((light + 0.1) / (k + 1)) + 2,
            np.select([k < 2, k == 2], [-0.5, 0.2]),
        ],
        terms.NEW: [3 * (k == 0)],
    }
    results, features = np.zeros((3, *likes.shape)), user_features(snapshot, idle)
    for user in range(len(likes)):
        group = "established" if likes[user].any() else "newcomers"
        sums = dict.fromkeys(("trust", "ratings", "prior", "dense", "factor"), np.zeros(len(k)))
        for name, part in scorer.weights[group].items():
            linear = part @ features[group][:, user]
            rows = [np.broadcast_to(each, likes.shape)[user] for each in values[name]]
            kinds = {"factor": terms.FACTORS, "prior": terms.PRIORS, "dense": terms.DENSE}
            kind = next((kind for kind, names in kinds.items() if name in names), None)
            kind = kind or ("trust" if terms.CHANNELS[name] < terms.Channel.RATINGS else "ratings")
            sums[kind] = sums[kind] + (linear if kind == "factor" else np.exp(linear)) @ rows
        base, dense = sums["trust"] + sums["ratings"] + sums["prior"], sums["dense"]
        total = np.where(dense < 0, base**2 / (base + np.abs(dense) + 1e-300), base + dense)
        by_ratings = sums["ratings"] + np.where(dense > 1e-12, dense, 0)
        results[:, user] = total * np.exp(sums["factor"]), sums["trust"], by_ratings
    return results


@pytest.mark.parametrize(("messy", "rich"), [(False, False), (True, False), (True, True)])
def test_auto_gives_its_formula(messy, rich):
    snapshot = random_snapshot(8 + messy, users=60, weighted=messy, distrust=messy, density=0.08)
    snapshot = dated_and_tagged(snapshot) if rich else snapshot
    scorer, people = shaken(snapshot, 0), snapshot.people(np.arange(60))
    scores, by_trust, by_ratings = formula(scorer)
    assert_allclose(scorer.rows(people), scores, rtol=2e-4)

    best = scorer.lists(people, 30).items
    assert_array_equal(best.lengths, ((scores > 0) & (snapshot.seen.toarray() == 0)).sum(1))
    assert_allclose(best.scores, scores[best.rows, best.positions], rtol=2e-4)
    trust, ratings = by_trust[best.rows, best.positions], by_ratings[best.rows, best.positions]
    expected = np.select(
        [trust + ratings == 0, trust >= ratings], [Source.POPULAR, Source.TRUST], Source.RATINGS
    )
    assert_array_equal(best.sources, expected)
    assert set(expected) == {Source.TRUST, Source.RATINGS, Source.POPULAR}
    for user in range(0, 60, 5):
        parts = scorer.breakdown(snapshot.people([user]))
        assert_allclose(parts.scores(snapshot.likes), scores[user], rtol=2e-4)


def test_the_sparse_item_model_is_non_negative_ridge_regression(monkeypatch):
    monkeypatch.setattr(similar_items, "SWEEPS", 60)
    monkeypatch.setattr(similar_items, "NEIGHBOURS_PER_LIKE", 64)
    snapshot = random_snapshot(2, users=120, items=50, weighted=True, density=0.2)
    likes = snapshot.likes.toarray().astype(float)
    scale = in_steps(count(likes, 0), 4) ** -0.25
    scaled = likes * in_steps(count(likes, 1), 4)[:, None] ** -0.25 * scale
    stacked = np.vstack((scaled, similar_items.PENALTY**0.5 * np.eye(50)))
    expected = [
        nnls(stacked * (np.arange(50) != j), np.append(scaled[:, j], np.zeros(50)))[0] for j in range(50)
    ]
    found = similar_items.similar_items(snapshot).toarray()
    assert_allclose(found, np.transpose(expected) * scale[:, None] / scale, atol=1e-5)
    assert 0.2 < (found > 0).mean() < 0.95


def long_tail(seed):
    rng = np.random.default_rng(seed)
    raters, things = rng.integers(1500, size=9000), (20_000 * rng.random(9000) ** 4).astype(int)
    trust = Edges(*rng.integers(1600, size=(2, 700)))
    likes = [Edges(raters, things), Edges(raters[::7], things[::7], weight=2.5)]
    return Snapshot.build(IdIndex("user", range(1600)), IdIndex("item", range(20_000)), likes, [trust])


def test_the_sparse_item_model_covers_every_item_within_the_likes_size():
    snapshot = long_tail(0)
    model, likes = similar_items.similar_items(snapshot), snapshot.degrees.item_likes
    with_company = snapshot.liked_by @ (snapshot.degrees.user_likes > 1) > 0
    assert with_company.sum() > 4000
    assert_array_equal(model.sum(axis=0) > 0, with_company)
    assert (np.bincount(model.indices, minlength=len(likes)) <= np.minimum(8 * likes, 64)).all()


@pytest.mark.parametrize(("without", "rich"), [((), False), (terms.DENSE, False), ((), True)])
@pytest.mark.parametrize("top", [1, 10, 300])
def test_skipping_hopeless_items_changes_no_list(without, rich, top, monkeypatch):
    monkeypatch.setattr("graphrec.methods.auto.dense_models.COVERED", 70)
    snapshot = dated_and_tagged(long_tail(top), 300) if rich else long_tail(top)
    scorer, people = shaken(snapshot, top, without), snapshot.people(np.arange(1450, 1550))
    allowed = np.random.default_rng(top).random(20_000) < 0.8
    rows = scorer.rows(people) * allowed * (people.seen.toarray() == 0)
    best = scorer.lists(people, top, items=allowed).items
    assert_allclose(best.scores, -np.sort(-rows)[:, :top].ravel(), rtol=1e-5)
    assert_allclose(best.scores, rows[best.rows, best.positions], rtol=1e-5)


def test_times_and_tags_leave_lists_independent_of_the_block():
    snapshot = dated_and_tagged(random_snapshot(6, users=80, items=100, density=0.05))
    scorer = shaken(snapshot, 2)
    together = scorer.lists(snapshot.people(np.arange(80)), 10).items
    alone = [scorer.lists(snapshot.people([user]), 10).items.scores for user in range(80)]
    assert_array_equal(together.scores, np.concatenate(alone))


def test_neighbours_are_people_by_their_total_weight():
    snapshot = random_snapshot(3, weighted=True, distrust=True)
    scorer = shaken(snapshot, 1)
    for user in range(0, 38, 3):
        person = snapshot.people([user])
        totals = sum((signal.weight for signal in scorer.breakdown(person).signals), np.zeros(40))
        near = scorer.lists(person, 0, 40).neighbours
        assert_allclose(np.bincount(near.positions, near.scores, 40), totals, rtol=1e-5)


def test_a_walk_leaves_a_hub_only_for_its_least_busy_people(monkeypatch):
    monkeypatch.setattr(bounds, "LONGEST_ROW", 3)
    raters = np.repeat(np.arange(8), np.arange(8, 0, -1))
    things = np.concatenate([np.arange(size) * (user + 9) for user, size in enumerate(range(8, 0, -1))])
    snapshot = Snapshot.build(IdIndex("user", range(9)), IdIndex("item", range(200)), [Edges(raters, things)])
    near = shaken(snapshot, 0).lists(snapshot.people([7]), 0, 8).neighbours
    assert set(near.positions) == {5, 6}
    assert np.diff(similar_items.similar_items(snapshot).indptr).max() == 3


def test_a_used_scorer_can_be_sent_to_another_process():
    snapshot = dated_and_tagged(random_snapshot(4))
    scorer, people = resolve("auto").build(snapshot, {}), snapshot.people(np.arange(40))
    before = scorer.lists(people, 5).items
    assert_array_equal(pickle.loads(pickle.dumps(scorer)).lists(people, 5).items.scores, before.scores)
