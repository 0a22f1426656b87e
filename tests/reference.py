"""Every formula written densely and slowly, so that it is plainly right, and random graphs to try them on."""

import math

import numpy as np

from graphrec.core.ids import IdIndex
from graphrec.core.snapshot import Edges, Snapshot


def random_snapshot(seed, users=40, items=30, weighted=False, distrust=False, density=0.12):
    """A small graph with a hub, isolated users, newcomers and dislikes."""
    rng = np.random.default_rng(seed)
    trusts = rng.random((users, users)) < density * rng.random((users, 1))
    trusts[rng.random(users) < 0.5, 0] = True
    trusts[-2:] = trusts[:, -2:] = False
    rated = rng.random((users, items)) < 4 * density * rng.random((users, 1)) * rng.random(items) ** 0.5
    rated[rng.random(users) < 0.2] = False
    strengths = rng.uniform(0.2, 2, trusts.sum()) if weighted else np.ones(trusts.sum())
    if distrust:
        strengths[rng.random(len(strengths)) < 0.15] = -1
    raters, things = rated.nonzero()
    stars = rng.integers(1, 6, len(raters)).astype(float)
    bought = rng.random(len(raters)) < (0.4 if weighted else 0)
    return Snapshot.build(
        IdIndex("user", range(users)),
        IdIndex("item", range(items)),
        [
            Edges(raters[~bought], things[~bought], stars[~bought]),
            Edges(raters[bought], things[bought], stars[bought], weight=2.5),
        ],
        [Edges(*trusts.nonzero(), strengths)],
        like_threshold=3,
    )


def count(matrix, axis):
    return np.maximum((matrix > 0).sum(axis), 1).astype(float)


def adjacency(snapshot, direction):
    trust = snapshot.trust.toarray().astype(float)
    return {"out": trust, "in": trust.T, "both": np.maximum(trust, trust.T)}[direction]


def gates(snapshot):
    return snapshot.distrust.toarray() == 0


def others(snapshot):
    return gates(snapshot) & ~np.eye(len(snapshot.users), dtype=bool)


def normalised(rows, norm):
    if norm == "none":
        return rows
    sizes = np.linalg.norm(rows, {"l1": 1, "l2": 2, "max": np.inf}[norm], axis=1, keepdims=True)
    return rows / np.where(sizes > 0, sizes, 1)


def katz(snapshot, alpha, depth, direction, degree_norm, row_norm, boost, **_):
    a, trust = adjacency(snapshot, direction), adjacency(snapshot, "out") > 0
    depth = float(depth)
    term, total = np.eye(len(a)), 0
    for _hop in range(300 if depth == math.inf else int(depth)):
        term = alpha * term @ a * gates(snapshot)
        total = total + term
    degrees = {"none": np.ones(len(a)), "in": trust.sum(0), "combined": trust.sum(0) + trust.sum(1)}[
        degree_norm
    ]
    degrees = np.maximum(degrees, 1)
    total = normalised(total * others(snapshot) / np.outer(degrees, degrees), row_norm)
    if boost and depth > 1:
        return (a + normalised(total * (a == 0), row_norm)) * others(snapshot)
    return total


def jaccard(snapshot, direction, **_):
    a = (adjacency(snapshot, direction) > 0).astype(float)
    overlap = (a * gates(snapshot)) @ a.T
    return overlap / np.maximum(a.sum(1)[:, None] + a.sum(1) - overlap, 1) * others(snapshot)


def trust_diffusion(snapshot, direction, via, end, **_):
    a = adjacency(snapshot, direction)
    first, degrees = a * gates(snapshot), count(a, 1)
    return (first + (first * degrees**-via) @ a) * degrees**-end * others(snapshot)


def formula(snapshot, method):
    """A method's similarities, what a like is worth given a similarity, and the items' factor."""
    values, likes = method.values(), snapshot.likes.toarray().astype(float)
    k_user, k_item = count(likes, 1), count(likes, 0)
    if method.kind == "katz":
        return katz(snapshot, **{**values, "alpha": values["alpha"] or 0.008}), lambda s: s, 1
    if method.kind == "trust":
        return adjacency(snapshot, values["direction"]) * others(snapshot), lambda s: s, 1
    if method.kind == "jaccard":
        return jaccard(snapshot, **values), lambda s: s, 1
    if method.kind == "trust-diffusion":
        return trust_diffusion(snapshot, **values), lambda s: s * k_user ** -values["likes"], 1
    if method.kind == "rp3beta":
        f = (likes / k_item ** values["alpha"]) @ likes.T / k_user ** values["alpha"]
        return f * others(snapshot), lambda s: s, k_item ** -values["beta"]
    share, theta = values["lambda"], values["theta"]
    f = (likes / k_item**share) @ likes.T / k_user ** (1 - share)
    return f * others(snapshot), lambda s: s**theta / k_user**share, k_item ** (share - 1)


def scores(snapshot, method):
    """The similarity to everyone who has a like, and every item's personal score."""
    similarity, worth, item_factor = formula(snapshot, method)
    likes = snapshot.likes.toarray().astype(float)
    similarity = similarity * likes.any(axis=1)
    kept = similarity.copy()
    if k := method.values().get("k"):
        for row in kept:
            row[np.argsort(-row.astype(np.float32), kind="stable")[k:]] = 0
    return similarity, worth(kept) @ likes * item_factor


def ridge_weights(likes, penalty):
    """Each column regressed on all the others."""
    count = likes.shape[1]
    weights = np.zeros((count, count))
    for item in range(count):
        rest = np.arange(count) != item
        known = likes[:, rest]
        gram = known.T @ known + np.diag(np.broadcast_to(penalty, count)[rest])
        weights[rest, item] = np.linalg.solve(gram, known.T @ likes[:, item])
    return weights
