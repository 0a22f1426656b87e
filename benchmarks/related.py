"""Measures related items, and the people of the first screen, against the plain ways to choose them.

python -m benchmarks.related --from FOLDER_OF_DATA_SETS
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

import graphrec
from benchmarks.accuracy.data import Data
from graphrec.core.arrays import Floats, Ints, keep_entries, matrix, row_of_entries, transposed, with_values
from graphrec.core.guard import guarded
from graphrec.core.ranking import Ranking, Source
from graphrec.core.snapshot import Snapshot
from graphrec.datasets.recipes import read_recipe
from graphrec.evaluation.metrics import accuracy
from graphrec.evaluation.protocols import Protocol, Setup
from graphrec.evaluation.splits import Split, make_split
from graphrec.evaluation.statistics import sample_mean
from graphrec.kernels.product import Product, Ties, unpacked
from graphrec.methods.registry import resolve
from graphrec.methods.related.items import RelatedItems
from graphrec.methods.related.people import Starters
from graphrec.recommender.edges import stranger, with_statements

TOP, PICKS, FOLDS = 10, 5, 5
ARTISTS = (
    *("Ludwig van Beethoven", "Miles Davis", "Johnny Cash", "Bob Marley", "Eminem"),
    *("Metallica", "Daft Punk", "Frank Sinatra", "Ramones", "ABBA"),
)


def held_out_likes(graph: Snapshot, validation: bool) -> Split:
    """A tenth of the likes. For `validation`, another tenth of what is left."""
    split = make_split(graph, Setup(Protocol.HOLDOUT), 0)
    return make_split(split.train, Setup(Protocol.HOLDOUT), 1) if validation else split


def item_hits(split: Split) -> tuple[Ints, dict[str, Floats]]:
    """For each held-out like, whether it is on the page of one of the user's other likes, drawn at random."""
    train, relevant = split.train, split.relevant
    users, wanted, likes = split.users.repeat(np.diff(relevant.indptr)), relevant.indices, train.likes
    counts = np.diff(likes.indptr)[users]
    users, wanted, counts = users[counts > 0], wanted[counts > 0], counts[counts > 0]
    seeds = likes.indices[likes.indptr[users] + np.random.default_rng(0).integers(counts)]
    related, allowed, seen = RelatedItems(train), ~train.hidden, train.seen[users]
    lists = {"related": related.best(related.of_items(seeds), seen, TOP, allowed)}
    binary, totals = with_values(likes, np.ones(likes.nnz, np.float32)), train.degrees.item_likes
    everyone = matrix(np.ones(len(users), np.float32), 0 * users, np.arange(len(users) + 1), 1)
    popular = matrix(totals + 0.0, np.arange(len(totals)), np.array([0, len(totals)]), len(totals))
    for name, product, scale in (
        ("cosine", Product(seen, transposed(binary)[seeds], unpacked(binary)), totals.clip(1) ** -0.5),
        ("popular", Product(seen, everyone, unpacked(popular)), 1),
    ):
        lists[name] = product.best(TOP, allowed * scale, Source.RATINGS, Ties.by(totals))
    return users, {name: _hits(each, wanted) for name, each in lists.items()}


def _hits(lists: Ranking, wanted: Ints) -> Floats:
    return np.bincount(lists.rows, lists.positions == wanted[lists.rows], len(wanted)).astype(np.float64)


def newcomers(graph: Snapshot, validation: bool) -> list[Split]:
    """Folds of the users with few ratings, who lose those and all trust. None that tuning saw is tested."""
    setup = Setup(Protocol.COLD)
    tuning = make_split(make_split(graph, setup, 0).train, setup, 1)
    folds, splits = [make_split(graph, setup, fold) for fold in range(2 * FOLDS)], []
    for split in [tuning, *folds[FOLDS:]] if validation else folds[:FOLDS]:
        trust, new = split.train.trust, np.isin(np.arange(len(graph.users)), split.users)
        trust = keep_entries(trust, ~new[row_of_entries(trust.indptr)] & ~new[trust.indices])
        rows = np.flatnonzero(validation | ~np.isin(split.users, tuning.users))
        train = replace(split.train, trust=trust)
        splits.append(replace(split, train=train, users=split.users[rows], relevant=split.relevant[rows]))
    return splits


def first_lists(split: Split, method: str) -> dict[str, Floats]:
    """Each newcomer's nDCG, after following the first suggested people, the most followed, or nobody."""
    train, chosen = split.train, resolve(method)
    scorer, graph, nobody = chosen.build(train, chosen.learn(train)), guarded(train), np.empty(0, np.int32)
    person = stranger(train)
    followed = {
        "suggested": Starters(graph)
        .best(PICKS, graph.followable(person), nobody, Ranking.empty(1))
        .positions,
        "most followed": np.argsort(-train.degrees.trusted_by, kind="stable")[:PICKS],
        "nobody": nobody,
    }
    scores = {}
    for name, people in followed.items():
        following = scorer.snapshot.admit(with_statements(person, train, train.users.ids[people], ()))
        lists = scorer.lists(following, TOP).items.take(np.zeros(len(split.users), np.int32))
        scores[name] = accuracy(lists, split.relevant, TOP)["ndcg"][:, -1]
    return scores


def compare(title: str, users: Ints, values: dict[str, Floats]) -> None:
    """Print the first one's mean, and its paired difference from each other one, clustered by user."""
    (first, ours), *others = values.items()
    print(f"{title}, {len(users):,} cases: {first} {ours.mean():.4f}")
    for name, theirs in others:
        gain = sample_mean(ours - theirs, users)
        print(
            f"  {name} {theirs.mean():.4f}, gain {gain.low:+.4f} to {gain.high:+.4f}, p = {gain.p_value:.1g}"
        )


def show_artists(root: Path) -> None:
    data = read_recipe("lastfm-2k", root / "lastfm-2k")
    model, ids = graphrec.Popular().fit(graphrec.MemoryGraph(data)), data.items.set_index("title")["item"]
    for artist in ARTISTS:
        print(f"{artist}: {', '.join(model.related(ids[artist])['title'])}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--from", dest="root", type=Path, required=True, help="A folder for each data set.")
    parser.add_argument("--validation", action="store_true", help="Use the data that settings are tuned on.")
    options = parser.parse_args()
    graphs = {name: Data(options.root, name).graph for name in ("lastfm-2k", "epinions")}
    for name, graph in graphs.items():
        compare(f"{name}, hit rate", *item_hits(held_out_likes(graph, options.validation)))
    show_artists(options.root)
    splits = newcomers(graphs["epinions"], options.validation)
    for method in ("auto", "katz"):
        parts = [first_lists(split, method) for split in splits]
        scores = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        compare(f"epinions, {method}, nDCG", np.concatenate([split.users for split in splits]), scores)


if __name__ == "__main__":
    main()
