"""Chooses the protocol and the methods where the user names none."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from graphrec.core.snapshot import Snapshot
from graphrec.errors import UsageError, option
from graphrec.evaluation.metrics import DECIDING
from graphrec.evaluation.notes import FEWEST_USERS
from graphrec.evaluation.protocols import Protocol, Setup
from graphrec.evaluation.splits import make_split

_TRUST_METHODS = ("trust-diffusion", "katz", "trust", "jaccard")
_RATING_METHODS = ("diffusion", "rp3beta", "ease")
_ALWAYS_ENOUGH = 300


def implied_protocol(
    protocol: str | None, metric: str = "ndcg", *, cutoff: bool = False, test: bool = False
) -> Protocol | None:
    """The one protocol that the arguments name or need, or None if they leave it open."""
    if metric not in DECIDING:
        raise UsageError(f"There is no metric {metric!r} to go by. Choose from {', '.join(DECIDING)}.")
    named = None if protocol is None else Protocol.named(protocol)
    needs = [
        (argument, needed)
        for given, argument, needed in (
            (test, option("test"), Protocol.FIXED),
            (cutoff, option("cutoff"), Protocol.TIME),
            (metric == "ranking_score", "The ranking score", Protocol.HOLDOUT),
        )
        if given
    ]
    if named is Protocol.FIXED and not test:
        raise UsageError(f"The fixed protocol needs test ratings. Give them to evaluate as {option('test')}.")
    chosen = named or (needs[0][1] if needs else None)
    for argument, needed in needs:
        if needed is not chosen:
            other = option("protocol") if named else needs[0][0]
            raise UsageError(
                f"{argument} needs the {needed} protocol, but {other} chooses {chosen}. Drop one."
            )
    return chosen


def first_suitable(snapshot: Snapshot, setup: Setup, protocols: Sequence[Protocol]) -> Setup:
    """The setup with the first of these protocols that tests enough users, or else with `holdout`."""
    suitable = (each for each in protocols if tests_enough(snapshot, replace(setup, protocol=each)))
    return replace(setup, protocol=next(suitable, Protocol.HOLDOUT))


def tests_enough(snapshot: Snapshot, setup: Setup) -> bool:
    """Whether `time` or `cold` has its data, and tests 30 users or, up to 300, one in fifty."""
    if not snapshot.ratings.nnz:
        return False
    if setup.protocol is Protocol.TIME:
        dates = np.empty(0) if snapshot.times is None else snapshot.times[~np.isnan(snapshot.times)]
        if 2 * len(dates) < snapshot.ratings.nnz or dates.min() == dates.max():
            return False
    elif not snapshot.trust.nnz:
        return False
    enough, tested = max(FEWEST_USERS, min(len(snapshot.users) // 50, _ALWAYS_ENOUGH)), set[int]()
    for index in range(setup.split_count):
        tested.update(make_split(snapshot, setup, index).users.tolist())
        if len(tested) >= enough:
            return True
    return False


def suitable_methods(snapshot: Snapshot, setup: Setup) -> list[str]:
    """The methods that have something to go on under the protocol."""
    if setup.protocol is Protocol.NEW_ITEMS:
        return ["auto", "tfidf"]
    dated = snapshot.times is not None and setup.protocol in (Protocol.TIME, Protocol.FIXED)
    return [
        "auto",
        *(_TRUST_METHODS if snapshot.trust.nnz else ()),
        *(() if setup.tests_newcomers else _RATING_METHODS),
        *(["trending"] if dated else ()),
        "popular",
    ]
